#include <QComboBox>
#include <QPushButton>

#include "animate/parts.h"
#include "animate/property_rows.h"
#include "editor/strings.h"
#include "files/document_file.h"
#include "toile/scene/animation.h"
#include "toile/scene/camera_part.h"
#include "toile/scene/moment.h"
#include "toile/scene/prop_part.h"
#include "toile/tools/staging.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

constexpr std::pair unit_bar(0.0, 1.0);
/// A face may have hundreds, and each costs a row.
constexpr std::size_t most_listed = 200;

/// The selection's place and its own properties.
class ObjectPage final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::ObjectPage)

public:
    explicit ObjectPage(const Studio& studio) : studio_(studio), editor_(studio.editor) {
        setObjectName("object_page");
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(2);
        QPushButton* add = make_button(tr("Add"), [] {});
        add->setMenu(studio.viewport.findChild<QMenu*>("stage_menu"));
        name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto* top = new QHBoxLayout;
        top->addWidget(name_, 1);
        top->addWidget(add);
        column->addLayout(top);
        for (QWidget* widget : std::initializer_list<QWidget*>{advice_, place_, own_}) {
            column->addWidget(widget);
        }
        place_->content().addWidget(rows({{"transform.translation", tr("Position")},
                                          {"transform.rotation", tr("Rotation")},
                                          {"transform.scale", tr("Scale")},
                                          {"visible", tr("Visible")}}));
        editor_.watch(this, [this] { refresh(); });
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    [[nodiscard]] const Object* selected() const { return editor_.scene().find(editor_.selection().object); }

    [[nodiscard]] QWidget* rows(std::vector<PropertyRow> list) const {
        return make_property_rows(editor_, [&editor = editor_] { return editor.selection().object; }, std::move(list));
    }

    static std::vector<PropertyRow> light_rows(const Light& light) {
        std::vector<PropertyRow> list{
            {"type", tr("Type")},
            {"colour", tr("Colour")},
            {"strength", light.type == LightType::sun ? tr("Strength (lux)") : tr("Strength (candela)")}};
        if (light.type == LightType::spot) {
            list.insert(list.end(), {{"cone", tr("Cone")}, {"softness", tr("Softness"), unit_bar}});
        } else if (light.type == LightType::area) {
            list.push_back({"size", tr("Size")});
        }
        list.push_back({"shadows", tr("Shadows")});
        return list;
    }

    /// A canvas's layers, or a figure's morph targets.
    void add_listed(const Object& object, std::vector<PropertyRow>& list) const {
        constexpr std::string_view layers = "drawing.layers.";
        for (const Keyable& each : keyables(editor_.scene(), object.id, std::nullopt)) {
            const std::string& path = each.path;
            if (list.size() >= most_listed || std::ranges::count(list, path, &PropertyRow::path) > 0) {
                continue;
            }
            if (path.starts_with("morphs.")) {
                list.push_back({path, to_qt(path).section('.', 1), unit_bar});
            } else if (path.starts_with(layers)) {
                const QString name = to_qt(path.substr(layers.size())).section('.', 0, -2);
                list.push_back(each.numeric == Numeric::flag
                                   ? PropertyRow{path, name}
                                   : PropertyRow{path, tr("%1: opacity").arg(name), unit_bar});
            }
        }
    }

    [[nodiscard]] std::vector<PropertyRow> own_rows(const Object& object) const {
        if (object.as<PropPart>()) {
            return {{"shape", tr("Shape")},
                    {"size", tr("Size")},
                    {"material.colour", tr("Colour")},
                    {"material.roughness", tr("Roughness"), unit_bar},
                    {"material.metallic", tr("Metal"), unit_bar},
                    {"material.opacity", tr("Opacity"), unit_bar},
                    {"material.emission", tr("Glow")},
                    {"material.two_sided", tr("Seen from both sides")}};
        }
        if (object.as<CameraPart>()) {
            return {{"field_of_view", tr("Field of view")},
                    {"distance", tr("Distance")},
                    {"films", tr("Films")},
                    {"orthographic", tr("Orthographic")}};
        }
        if (const auto* part = object.as<LightPart>()) {
            return light_rows(part->light);
        }
        if (object.kind() == "sound") {
            return {{"start", tr("Start")}, {"gain", tr("Gain"), std::pair(0.0, 2.0)}, {"visible", tr("Heard")}};
        }
        std::vector<PropertyRow> list;
        if (object.kind() == "canvas") {
            list = {{"look.opacity", tr("Opacity"), unit_bar}, {"look.paper", tr("Paper")}, {"look.size", tr("Sheet")}};
        }
        add_listed(object, list);
        return list;
    }

    [[nodiscard]] QPushButton* button_to(const char* action, const QString& text) const {
        QAction* found = studio_.actions.find(action);
        return with_tip(make_button(text, [found] { found->trigger(); }),
                        plain_text(*found) + "  " + found->shortcut().toString(QKeySequence::NativeText));
    }

    void set_picture(const QString& file) {
        editor_.apply({"set_prop_picture",
                       Value::Record{{"object", editor_.selection().object}, {"picture", native_path(file)}}});
    }

    void build_own(const Object& object, std::vector<PropertyRow> list) {
        QVBoxLayout& content = own_->content();
        clear_layout(content);
        aim_ = nullptr;
        content.addWidget(rows(std::move(list)));
        if (object.as<AimedPart>()) {
            aim_ = make_choice_list(tr("Aim at"), {}, [this](int index) { aim(targets_.at(index)); });
            aim_->setFixedWidth(170);
            add_row(content, tr("Aim at"), aim_);
        }
        if (object.as<CameraPart>()) {
            content.addWidget(
                make_row({button_to("look_through", tr("Look")), button_to("camera_to_view", tr("To view")),
                          button_to("cut_to_camera", tr("Cut here"))}));
        } else if (object.as<LightPart>()) {
            content.addWidget(make_row({button_to("camera_to_view", tr("To view")), nullptr}));
        } else if (object.as<PropPart>()) {
            const auto choose = [this] {
                const QString file = ask_for_file(*window(), tr("Picture"), tr("Pictures (*.png *.jpg *.jpeg)"));
                if (!file.isEmpty()) {
                    set_picture(file);
                }
            };
            add_row(
                content, tr("Picture"),
                make_menu_button(tr("Set"), {{tr("From a file…"), choose}, {tr("None"), [this] { set_picture({}); }}}));
        }
    }

    void aim(const Parent& target) {
        editor_.apply(
            {"aim", Value::Record{{"object", selected()->id}, {"at", target.object}, {"joint", target.joint}}});
    }

    void show_aim(const Object& object) {
        const Parent& now = object.as<AimedPart>()->aim;
        targets_ = {{}};
        aim_->clear();
        aim_->addItem(tr("Nothing"));
        const auto offer = [&](const Parent& target, const QString& name) {
            targets_.push_back(target);
            aim_->addItem(name);
            if (target.object == now.object && target.joint == now.joint) {
                aim_->setCurrentIndex(aim_->count() - 1);
            }
        };
        constexpr auto head = "skullbase";
        for (const auto& other : editor_.scene().objects()) {
            if (other->id == object.id || (!has_place(*other) && other->id != now.object)) {
                continue;
            }
            const QString name = to_qt(other->name);
            offer({other->id}, name);
            if (const auto skeleton = skeleton_of(*other); skeleton && skeleton->find_joint(head)) {
                offer({other->id, head}, tr("%1: head").arg(name));
            }
            if (other->id == now.object && !now.joint.empty() && now.joint != head) {
                offer(now, name + ": " + to_qt(now.joint));
            }
        }
    }

    void refresh() {
        if (!isVisible() || editor_.document().has_draft()) {
            return;
        }
        const Object* object = selected();
        name_->setText(object == nullptr ? tr("Nothing is selected") : to_qt(object->name));
        advice_->setVisible(object == nullptr);
        place_->setVisible(object != nullptr && has_place(*object));
        std::vector<PropertyRow> list;
        if (object != nullptr) {
            editor_.attempt([&] { list = own_rows(*object); });
        }
        own_->setVisible(!list.empty());
        if (list.empty()) {
            return;
        }
        QStringList shape{to_qt(object->kind())};
        for (const PropertyRow& row : list) {
            shape << to_qt(row.path) << row.label;
        }
        if (std::exchange(shape_, shape) != shape) {
            build_own(*object, std::move(list));
        }
        if (aim_ != nullptr) {
            show_aim(*object);
        }
    }

    Studio studio_;
    Editor& editor_;
    QLabel* name_ = make_label({}, "figure");
    QLabel* advice_ = make_note(tr("Click something to set and key it, or add a prop, a light, a camera or a sound."));
    Section* place_ = new Section("animate_place", tr("Place"), true);
    Section* own_ = new Section("animate_own", tr("Properties"), true);
    QComboBox* aim_ = nullptr;
    std::vector<Parent> targets_;  ///< of that list
    QStringList shape_;            ///< what the rows were built for
};

}  // namespace

void add_object_page(const Studio& studio, AnimateParts& parts) {
    parts.tab(AnimateTab::object).insertWidget(0, new ObjectPage(studio));
}

}  // namespace toile::studio
