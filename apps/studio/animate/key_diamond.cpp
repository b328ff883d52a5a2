#include "animate/key_diamond.h"

#include <QApplication>
#include <QLineEdit>
#include <QPainter>

#include "toile/scene/animation.h"
#include "widgets/controls.h"
#include "widgets/theme.h"

namespace toile::studio {

double keying_time(const Editor& editor) {
    const double rate = editor.scene().settings.frame_rate;
    return std::round(editor.time().value_or(0) * rate) / rate;
}

KeyDiamond::KeyDiamond(Editor& editor, std::string path, QString label)
    : editor_(editor), path_(std::move(path)), label_(std::move(label)) {
    setAccessibleName(tr("Key: %1").arg(label_));
    setToolTip(plain_tooltip(tr("Set a key at this frame, or remove it")));
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setFixedSize(KeyDiamond::sizeHint());
    connect(this, &QToolButton::clicked, this, [this](bool sets) {
        // What is half typed beside it is what the key is meant to hold.
        if (auto* typing = qobject_cast<QLineEdit*>(QApplication::focusWidget())) {
            sets = sets || typing->isModified();
            typing->clearFocus();
        }
        editor_.apply({sets ? "set_key" : "delete_keys",
                       Value::Record{{"object", object_}, {"path", path_}, {"time", keying_time(editor_)}}},
                      (sets ? tr("Key %1") : tr("Remove the key on %1")).arg(label_.toLower()));
        if (const Object* object = editor_.scene().find(object_)) {
            show_keys(*object);
        }
    });
}

void KeyDiamond::show_keys(const Object& object) {
    object_ = object.id;
    const Keys& keys = animation_of(object).keys;
    const auto found = keys.find(path_);
    const auto has_key = [time = keying_time(editor_)](const Channel& channel) {
        return channel.key_at(time).has_value();
    };
    setChecked(found != keys.end() && std::ranges::any_of(found->second->channels, has_key));
    if (const bool has_keys = found != keys.end(); std::exchange(has_keys_, has_keys) != has_keys) {
        update();
    }
}

void KeyDiamond::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (underMouse() || hasFocus()) {
        painter.setPen(hasFocus() ? theme().accent : theme().raised);
        painter.setBrush(theme().raised);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }
    const double reach = has_keys_ ? 5.5 : 4;
    painter.translate(QRectF(rect()).center());
    painter.setPen(QPen(has_keys_ ? theme().accent : theme().muted, has_keys_ ? 1.5 : 1));
    painter.setBrush(isChecked() ? QBrush(theme().accent) : QBrush());
    painter.drawPolygon(QPolygonF({{0, -reach}, {reach, 0}, {0, reach}, {-reach, 0}}));
}

}  // namespace toile::studio
