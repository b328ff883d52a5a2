#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>

#include "canvases/parts.h"
#include "canvases/row_list.h"
#include "files/document_file.h"
#include "toile/core/euler.h"
#include "toile/core/fields.h"
#include "toile/tools/posing.h"
#include "wardrobe/pages.h"
#include "widgets/colour_dialog.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

const char* icon_of(const Object& object) {
    const auto* part = object.as<CanvasPart>();
    if (part == nullptr) {
        return "group";
    }
    return part->host != 0 ? "body" : part->mesh ? "faceted_canvas" : "canvas";
}

class CanvasPage final : public EaselPage {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::CanvasPage)

public:
    explicit CanvasPage(Easel& easel) : EaselPage(easel) {
        add_list();
        add_look();
        add_paper();
        add_place();
    }

private:
    [[nodiscard]] const sketch::Look& look() const { return desk_.part()->look; }
    [[nodiscard]] Object leader() const { return easel_.studio.editor.shown(easel_.leader()->id); }
    [[nodiscard]] QString step() const { return tr("Change %1").arg(to_qt(leader().name)); }
    [[nodiscard]] Call set(const char* field, Value value) const {
        return desk_.canvas_call("set_canvas", {{field, std::move(value)}});
    }
    void apply(const char* field, Value value) { editor_.apply(set(field, std::move(value)), step()); }

    QVBoxLayout& add_section(const char* key, const QString& title, bool open) {
        auto* section = new Section(key, title, open);
        groups_.push_back({section});
        column().addWidget(section);
        return section->content();
    }

    /// A field that shows what `read` gives, and makes the edit that `call` gives.
    template <class Field>
    Field* make_field(const QString& label, Quantity quantity, double least, double most, std::function<double()> read,
                      std::function<Call(double)> call) {
        auto* field = new Field(editor_, {label, quantity, least, most, std::move(call), [this] { return step(); }});
        groups_.back().shows.emplace_back([field, read = std::move(read)] { field->show_value(read()); });
        return with_tip(field, label);
    }

    void add_list() {
        Actions& actions = easel_.studio.actions;
        QWidget* row = make_action_row(
            easel_, {nullptr, "face_canvas", "rule_canvas", "duplicate_canvas", "group_canvases", "delete_canvas"});
        auto* buttons = static_cast<QHBoxLayout*>(row->layout());
        buttons->insertWidget(
            0, button_for_menu(actions.menu(Menu::add)->findChild<QMenu*>("new_canvas_menu"), "add_canvas", tr("New")));
        buttons->addWidget(button_for_menu(actions.menu(Menu::edit)->findChild<QMenu*>("canvases_menu"), "more"));
        column().addWidget(row);

        list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
        list_->on_choose = [this](std::vector<RowList::Key> keys) { easel_.choose(std::move(keys)); };
        list_->on_delete = [this] { easel_.trigger("delete_canvas"); };
        list_->on_rename = [this](ObjectId id, const std::string& name) {
            editor_.apply({"rename", Value::Record{{"object", id}, {"name", name}}},
                          tr("Rename %1").arg(easel_.name_of(id)));
        };
        list_->on_eye = [this](ObjectId id) {
            const bool visible = editor_.scene().at(id).visible;
            editor_.apply(set_property_call(id, "visible", !visible),
                          (visible ? tr("Hide %1") : tr("Show %1")).arg(easel_.name_of(id)));
        };
        column().addWidget(list_);
    }

    void add_look() {
        QVBoxLayout& content = add_section("canvas_look", tr("Look"), true);
        auto* opacity = make_field<SliderField>(
            tr("Canvas opacity"), Quantity::number, 0, 1, [this] { return look().opacity; },
            [this](double value) { return set("opacity", value); });
        opacity->rest_at(1, [this] { return set("opacity", 1); });
        content.addWidget(opacity);
        QCheckBox* one_sided = make_tick(tr("One-sided"), tr("It cannot be seen from behind"),
                                         [this](bool on) { apply("one_sided", on); });
        QComboBox* billboard = make_choice_list(
            tr("Billboard"), {tr("Stands still"), tr("Turns, upright"), tr("Faces the eye")},
            [this](int index) { apply("billboard", to_value(static_cast<sketch::Billboard>(index))); });
        content.addWidget(
            make_row({one_sided, nullptr,
                      with_tip(billboard, tr("A billboard turns to whoever looks, as for a tree or a person"))}));

        QCheckBox* fades = make_tick(
            tr("Fade when not seen from here"), tr("It thins out as the view leaves this side"), [this](bool on) {
                apply("fade", to_value(on ? fade_from(easel_.world_from_canvas(), easel_.camera()) : sketch::Fade()));
            });
        const auto make_angle = [this](const QString& label, float sketch::Fade::* member) {
            return make_field<AmountField>(
                label, Quantity::angle, 0, radians(179), [=, this] { return look().fade.*member; },
                [=, this](double angle) { return set("fade", to_value(with_angle(look().fade, member, angle))); });
        };
        QWidget* angles = make_row({make_label(tr("From")), make_angle(tr("Whole up to"), &sketch::Fade::full), nullptr,
                                    make_label(tr("to")), make_angle(tr("Gone at"), &sketch::Fade::gone)});
        content.addWidget(fades);
        content.addWidget(angles);
        groups_.back().shows.emplace_back([=, this] {
            one_sided->setChecked(look().one_sided);
            billboard->setCurrentIndex(static_cast<int>(look().billboard));
            billboard->setEnabled(!desk_.part()->mesh);
            fades->setChecked(look().fade.fades());
            angles->setVisible(look().fade.fades());
        });
    }

    void add_paper() {
        QVBoxLayout& content = add_section("canvas_paper", tr("Paper"), true);
        const auto paper = [this](const Vec3& colour, double opacity) {
            return set("paper", Value::List{colour.x(), colour.y(), colour.z(), opacity});
        };
        QToolButton* colour = make_icon_button("paint", tr("Colour of the paper"), [=, this] {
            const float opacity = look().paper.w() == 0 ? 1 : look().paper.w();
            ask_for_colour(editor_, *this, look().paper.head<3>(), step(),
                           [=](const Value& picked) { return paper(from_value<Vec3>(picked), opacity); });
        });
        auto* opacity = make_field<SliderField>(
            tr("Paper opacity"), Quantity::number, 0, 1, [this] { return look().paper.w(); },
            [=, this](double value) { return paper(look().paper.head<3>(), value); });
        QToolButton* picture = make_icon_button("tracing", tr("Put a picture on the paper…"), [this] {
            const QString file = ask_for_file(*this, tr("Picture on the canvas"), tr("Pictures (*.png *.jpg *.jpeg)"));
            if (!file.isEmpty()) {
                editor_.start(tr("Reading the picture"), set("picture", native_path(file)), {}, {}, step());
            }
        });
        QToolButton* no_picture =
            make_icon_button("close", tr("Take the picture off"), [this] { apply("picture", ""); });
        content.addWidget(make_row({colour, opacity, picture, no_picture}));

        const auto make_side = [this](const QString& label, int axis) {
            return make_field<AmountField>(
                label, Quantity::length, 0.01, 50, [=, this] { return look().size[axis]; },
                [=, this](double length) {
                    Vec2 size = look().size;
                    size[axis] = static_cast<float>(length);
                    return set("size", to_value(size));
                });
        };
        QWidget* size = make_row(
            {make_label(tr("Size")), nullptr, make_side(tr("Sheet width"), 0), make_side(tr("Sheet height"), 1)});
        content.addWidget(size);
        groups_.back().shows.emplace_back([=, this, shown = Vec3(-1, -1, -1)]() mutable {
            if (const Vec3 now = look().paper.head<3>(); std::exchange(shown, now) != now) {
                colour->setIcon(swatch_of(now));
            }
            no_picture->setVisible(look().texture != nullptr);
            size->setVisible(!desk_.part()->mesh);
        });
    }

    void add_place() {
        QVBoxLayout& content = add_section("canvas_place", tr("Place"), false);
        for (int axis = 0; axis < 3; ++axis) {
            const QString name(QChar('X' + axis));
            auto* place = make_field<AmountField>(
                tr("Place along %1").arg(name), Quantity::length, -1000, 1000,
                [=, this] { return leader().transform.translation[axis]; },
                [=, this](double length) {
                    Transform moved = leader().transform;
                    moved.translation[axis] = static_cast<float>(length);
                    return set_property_call(leader().id, "transform", to_value(moved));
                });
            const double most = axis == 0 ? pi / 2 : pi;
            auto* angle = make_field<AmountField>(
                tr("Turn about %1").arg(name), Quantity::angle, -most, most,
                [=, this] { return euler_angles(leader().transform.rotation)[axis]; },
                [=, this](double value) {
                    Transform turned = leader().transform;
                    Vec3 angles = euler_angles(turned.rotation);
                    angles[axis] = static_cast<float>(value);
                    turned.rotation = from_euler_angles(angles);
                    return set_property_call(leader().id, "transform", to_value(turned));
                });
            content.addWidget(make_row({make_label(name), nullptr, place, angle}));
        }
    }

    void add_rows(const std::multimap<ObjectId, const Object*>& held, ObjectId above, std::vector<RowList::Row>& rows) {
        for (auto [entry, end] = held.equal_range(above); entry != end; ++entry) {
            const Object& object = *entry->second;
            const bool active = object.id == desk_.canvas();
            rows.push_back({.key = object.id,
                            .above = above,
                            .name = to_qt(object.name),
                            .icon = icon_of(object),
                            .detail = active ? tr("active") : QString(),
                            .marked = active,
                            .shown = object.visible});
            add_rows(held, object.id, rows);
        }
    }

    void refresh() override {
        const Scene& scene = editor_.scene();
        std::multimap<ObjectId, const Object*> held;
        for (const auto& object : scene.objects()) {
            if (is_canvas_or_group(object.get())) {
                const ObjectId parent = object->parent.object;
                held.emplace(is_canvas_or_group(scene.find(parent)) ? parent : 0, object.get());
            }
        }
        std::vector<RowList::Row> rows;
        add_rows(held, 0, rows);
        list_->show_rows(rows);
        list_->show_chosen(easel_.chosen());

        const Object* chosen = easel_.leader();
        const bool has_look = chosen != nullptr && chosen->id == desk_.canvas();
        const bool has_place = chosen != nullptr && (!has_look || desk_.part()->host == 0);
        for (const Group& group : groups_) {
            const bool shown = &group == &groups_.back() ? has_place : has_look;
            group.section->setVisible(shown);
            for (const auto& show : shown ? std::span(group.shows) : std::span<const std::function<void()>>()) {
                show();
            }
        }
    }

    /// A section, and what brings its fields up to date.
    struct Group {
        Section* section = nullptr;
        std::vector<std::function<void()>> shows;
    };

    RowList* list_ = new RowList(tr("Canvas list"), 3, 7, tr("No canvas yet. Just draw, or add one with New."));
    std::vector<Group> groups_;  ///< the last is that of the place
};

}  // namespace

QWidget* make_canvas_page(Easel& easel) {
    return new CanvasPage(easel);
}

}  // namespace toile::studio
