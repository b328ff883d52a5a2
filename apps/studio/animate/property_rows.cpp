#include "animate/property_rows.h"

#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>
#include <ranges>

#include "animate/key_diamond.h"
#include "editor/strings.h"
#include "toile/core/error.h"
#include "toile/core/euler.h"
#include "toile/scene/animation.h"
#include "toile/scene/properties.h"
#include "toile/scene/rigged_part.h"
#include "widgets/colour_dialog.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

/// What a row has to show.
struct Reading {
    FieldInfo info;
    FieldType type = FieldType::any;
    Numbers numbers;  ///< of a choice, its index; of a rotation, three angles
    std::vector<std::string> choices;

    [[nodiscard]] bool is_colour() const {
        return type == FieldType::vector && numbers.size() > 2 &&
               (info.name.ends_with("colour") || info.name == "emission" || is_srgb());
    }
    [[nodiscard]] bool is_srgb() const { return info.help.find("sRGB") != std::string_view::npos; }
    [[nodiscard]] bool needs_controls_of(const Reading& other) const {
        return type == other.type && numbers.size() == other.numbers.size() && info.help == other.info.help &&
               info.keyable == other.info.keyable && choices == other.choices;
    }
};

Vec3 first_three(const Numbers& numbers) {
    return Eigen::Vector3d(numbers[0], numbers[1], numbers[2]).cast<float>();
}

Reading reading_of(const Keyable& keyable) {
    constexpr std::array types{FieldType::number, FieldType::whole_number, FieldType::flag, FieldType::rotation};
    Reading reading{keyable.info, types.at(static_cast<std::size_t>(keyable.numeric)), keyable.numbers};
    if (keyable.numeric == Numeric::rotation && reading.numbers.size() != 3) {
        reading.numbers = rotation_numbers(rotation_from(reading.numbers));
    } else if (keyable.numeric == Numeric::real && reading.numbers.size() > 1) {
        reading.type = FieldType::vector;
    }
    return reading;
}

std::optional<FieldDescription> field_at(std::vector<FieldDescription> fields, const std::string& path) {
    FieldDescription field{.type = FieldType::record, .members = std::move(fields)};
    for (const auto word : std::views::split(path, '.')) {
        const std::string_view name(word.begin(), word.end());
        const auto member = std::ranges::find_if(field.members, [&](const FieldDescription& each) {
            return field.type != FieldType::record || each.info.name == name;
        });
        if (member != field.members.end()) {
            field = FieldDescription(*member);
        } else if (field.type == FieldType::vector) {
            field.type = FieldType::number;
        } else {
            return std::nullopt;
        }
    }
    return field;
}

/// Of a property that takes no keys.
std::optional<Reading> stored_reading(const Scene& scene, ObjectId id, const FieldDescription& field,
                                      const std::string& path) {
    Value value;
    try {
        value = property(scene, id, path);
    } catch (const Error&) {
        return std::nullopt;  // such as an item that its list lacks
    }
    Reading reading{field.info, field.type, {}, field.choices};
    reading.info.keyable = false;
    if (value.is<bool>() || value.is<double>()) {
        reading.numbers = {value.is<bool>() ? static_cast<double>(value.flag()) : value.number()};
    } else if (field.type == FieldType::choice && !value.is_null()) {
        reading.numbers = {static_cast<double>(std::ranges::find(field.choices, value.text()) - field.choices.begin())};
    } else if ((field.type == FieldType::vector || field.type == FieldType::rotation) && !value.is_null()) {
        std::ranges::transform(value.list(), std::back_inserter(reading.numbers), &Value::number);
        if (field.type == FieldType::rotation) {
            reading.numbers = rotation_numbers(rotation_from(reading.numbers));
            reading.info.quantity = Quantity::angle;
        }
    }
    return reading.numbers.empty() ? std::nullopt : std::optional(reading);
}

class Row final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Row)

public:
    Row(Editor& editor, PropertyRow row) : spec(std::move(row)), editor_(editor), column_(new QVBoxLayout(this)) {
        column_->setContentsMargins({});
        column_->setSpacing(1);
        hide();
    }

    PropertyRow spec;
    std::optional<Reading> stored;  ///< if it takes no keys

    void show_reading(const Object& object, Reading reading) {
        if (reading.type == FieldType::rotation && object.id == object_ && !has_keys() && now_.type == reading.type) {
            // Of the angles that give a stored rotation, the user knows the ones that were typed.
            const Vec3 angles = euler_angles(from_euler_angles(first_three(reading.numbers)), typed_angles_);
            reading.numbers.assign(angles.begin(), angles.end());
        } else {
            typed_angles_.setZero();
        }
        object_ = object.id;
        if (!std::exchange(now_, std::move(reading)).needs_controls_of(now_)) {
            build();
        }
        for (const auto& show : shows_) {
            show();
        }
        if (diamond_ != nullptr) {
            diamond_->show_keys(object);
        }
    }

private:
    [[nodiscard]] QString step() const { return tr("Set %1").arg(spec.label.toLower()); }
    [[nodiscard]] bool has_keys() const {
        const Object* object = editor_.scene().find(object_);
        return object != nullptr && animation_of(*object).keys.contains(spec.path);
    }

    [[nodiscard]] Call setting(const std::string& path, Value value) const {
        return {"set_property", Value::Record{{"object", object_}, {"path", path}, {"value", std::move(value)}}};
    }

    /// A quaternion would lose the count of whole turns, so angles go to their keys as they are.
    Call turning(const Numbers& angles) {
        typed_angles_ = first_three(angles);
        const bool spins = editor_.animating() && editor_.preferences.auto_key.on() && now_.info.keyable &&
                           typed_angles_.cwiseAbs().maxCoeff() > pi;
        const bool keeps_angles =
            has_keys() ? animation_of(editor_.scene().at(object_)).keys.at(spec.path)->channels.size() == 3 : spins;
        if (keeps_angles && editor_.time()) {
            return {"set_key", Value::Record{{"object", object_},
                                             {"path", spec.path},
                                             {"time", keying_time(editor_)},
                                             {"value", Value::List(angles.begin(), angles.end())}}};
        }
        const Quat rotation = from_euler_angles(typed_angles_);
        return setting(spec.path, Value::List{rotation.x(), rotation.y(), rotation.z(), rotation.w()});
    }

    /// A morph's name may hold a dot, which a path cannot.
    [[nodiscard]] Call morphing(double weight) const {
        Value weights = Value::Record{};
        const Object object = editor_.shown(object_);
        for (const auto& [name, each] : object.as<RiggedPart>()->morphs) {
            weights[name] = each;
        }
        weights[spec.path.substr(spec.path.find('.') + 1)] = weight;
        return setting("morphs", weights);
    }

    Call changing(std::size_t index, double value) {
        Numbers numbers = now_.numbers;
        numbers[index] = value;
        if (now_.type == FieldType::rotation) {
            return turning(numbers);
        }
        if (now_.type == FieldType::vector) {
            return setting(spec.path, Value::List(numbers.begin(), numbers.end()));
        }
        return spec.path.starts_with("morphs.")
                   ? morphing(value)
                   : setting(spec.path, now_.type == FieldType::whole_number ? std::round(value) : value);
    }

    Binding binding(std::size_t index, const QString& label, std::pair<double, double> range) {
        return {.label = label,
                .quantity = now_.info.quantity,
                .minimum = range.first,
                .maximum = range.second,
                .call = [this, index](double value) { return changing(index, value); },
                .step = [this] { return step(); }};
    }

    QWidget* make_field(std::size_t index, const QString& label) {
        const double least = now_.info.name == "scale" && spec.path.starts_with("transform.") ? 0.01 : -1e9;
        auto* field = new AmountField(
            editor_, binding(index, label, {std::max(now_.info.minimum, least), std::min(now_.info.maximum, 1e9)}));
        shows_.emplace_back([=, this] { field->show_value(now_.numbers[index]); });
        return field;
    }

    QWidget* make_bar(std::size_t index, const QString& label, std::pair<double, double> range) {
        auto* bar = new SliderField(editor_, binding(index, label, range));
        shows_.emplace_back([=, this] { bar->show_value(now_.numbers[index]); });
        return bar;
    }

    QWidget* make_tick() {
        auto* tick = new QCheckBox(spec.label);
        tick->setAccessibleName(spec.label);
        tick->setFocusPolicy(Qt::TabFocus);
        const auto show = [=, this] { tick->setChecked(now_.numbers[0] >= 0.5); };
        connect(tick, &QCheckBox::clicked, this, [=, this](bool on) {
            editor_.apply(setting(spec.path, on), step());
            show();
        });
        shows_.emplace_back(show);
        return tick;
    }

    QWidget* make_choices() {
        QStringList names;
        for (const std::string& choice : now_.choices) {
            names.append(capitalised(translated(choice).replace('_', ' ')));
        }
        QComboBox* list = make_choice_list(spec.label, names);
        const auto show = [=, this] { list->setCurrentIndex(static_cast<int>(now_.numbers[0])); };
        connect(list, &QComboBox::activated, this, [=, this](int index) {
            editor_.apply(setting(spec.path, now_.choices.at(index)), step());
            show();
        });
        shows_.emplace_back(show);
        return list;
    }

    [[nodiscard]] Vec3 srgb() const {
        const Vec3 colour = first_three(now_.numbers).cwiseMin(1);
        return now_.is_srgb() ? colour : Vec3(srgb_from_linear(colour).cwiseMin(1));
    }

    QWidget* make_swatch() {
        const auto colouring = [this](const Value& picked) {
            Numbers numbers = now_.numbers;
            std::ranges::transform(picked.list(), numbers.begin(), &Value::number);
            const Vec3 linear = linear_from_srgb(first_three(numbers)).cwiseMin(1);
            if (!now_.is_srgb()) {
                std::ranges::copy(linear, numbers.begin());
            }
            return setting(spec.path, Value::List(numbers.begin(), numbers.end()));
        };
        QPushButton* button = make_button({}, [=, this] { ask_for_colour(editor_, *this, srgb(), step(), colouring); });
        button->setAccessibleName(spec.label);
        shows_.emplace_back([=, this, shown = Vec3(-1, 0, 0)]() mutable {
            if (std::exchange(shown, srgb()) != shown) {
                button->setIcon(swatch_of(shown));
            }
        });
        return button;
    }

    void build() {
        clear_layout(*column_);
        shows_.clear();
        setToolTip(now_.info.help.empty() ? QString() : plain_tooltip(translated(now_.info.help)));
        auto* line = new QHBoxLayout;
        line->setSpacing(4);
        column_->addLayout(line);
        const std::size_t count = now_.numbers.size();
        if (now_.type == FieldType::flag) {
            line->addWidget(make_tick(), 1);
        } else if (spec.bar && count == 1) {
            line->addWidget(make_bar(0, spec.label, *spec.bar), 1);
        } else if (now_.is_colour()) {
            line->addWidget(count == 4 ? make_bar(3, spec.label, {0, 1}) : make_name(), 1);
            line->addWidget(make_swatch());
        } else {
            line->addWidget(make_name(), 1);
            if (count == 1) {
                line->addWidget(now_.type == FieldType::choice ? make_choices() : make_field(0, spec.label));
            } else {
                add_fields(count > 2 ? nullptr : line);
            }
        }
        diamond_ = now_.info.keyable ? new KeyDiamond(editor_, spec.path, spec.label) : nullptr;
        diamond_ != nullptr ? line->addWidget(diamond_) : line->addSpacing(24);
    }

    [[nodiscard]] QWidget* make_name() const {
        QLabel* name = make_label(spec.label);
        name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        return name;
    }

    /// With no `line`, they share one of their own.
    void add_fields(QHBoxLayout* line) {
        const bool own_line = line == nullptr;
        if (own_line) {
            line = new QHBoxLayout;
            line->setSpacing(4);
            column_->addLayout(line);
        }
        for (std::size_t index = 0; index < now_.numbers.size(); ++index) {
            const QString name = spec.label + ' ' + QChar("XYZW"[index]);
            QWidget* field = with_tip(make_field(index, name), name);
            if (own_line) {
                field->setMinimumWidth(40);
                field->setMaximumWidth(QWIDGETSIZE_MAX);
                field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            }
            line->addWidget(field);
        }
    }

    Editor& editor_;
    QVBoxLayout* column_;
    KeyDiamond* diamond_ = nullptr;
    std::vector<std::function<void()>> shows_;
    ObjectId object_ = 0;
    Reading now_;
    Vec3 typed_angles_ = Vec3::Zero();
};

class PropertyRows final : public QWidget {
public:
    PropertyRows(Editor& editor, std::function<ObjectId()> object, std::vector<PropertyRow> rows)
        : editor_(editor), object_(std::move(object)) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(3);
        for (PropertyRow& row : rows) {
            column->addWidget(rows_.emplace_back(new Row(editor, std::move(row))));
        }
        editor.watch(this, [this] { refresh(); });
        editor.time_changed.listen(this, [this] { refresh(); });
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    void refresh() {
        if (!isVisible()) {
            return;
        }
        const Scene& scene = editor_.scene();
        const Object* object = scene.find(object_());
        std::vector<Keyable> keyed;
        if (object != nullptr) {
            editor_.attempt([&] { keyed = keyables(scene, object->id, editor_.time()); });
        }
        const bool edited = std::exchange(revision_, scene.objects()) != scene.objects();
        const bool is_new = std::exchange(shown_, object) != object || edited;
        const std::vector<FieldDescription> fields =
            object != nullptr && is_new ? describe_properties(scene, object->id) : std::vector<FieldDescription>();
        for (Row* row : rows_) {
            const auto found = std::ranges::find(keyed, row->spec.path, &Keyable::path);
            if (is_new) {
                const auto field = found == keyed.end() ? field_at(fields, row->spec.path) : std::nullopt;
                row->stored = field ? stored_reading(scene, object->id, *field, row->spec.path) : std::nullopt;
            }
            const std::optional<Reading> reading = found != keyed.end() ? reading_of(*found) : row->stored;
            if (reading) {
                row->show_reading(*object, *reading);
            }
            row->setVisible(reading.has_value());
        }
    }

    Editor& editor_;
    std::function<ObjectId()> object_;
    std::vector<Row*> rows_;
    const Object* shown_ = nullptr;
    Scene::Objects revision_;  ///< keeps `shown_` from being the address of another
};

}  // namespace

QWidget* make_property_rows(Editor& editor, std::function<ObjectId()> object, std::vector<PropertyRow> rows) {
    return new PropertyRows(editor, std::move(object), std::move(rows));
}

}  // namespace toile::studio
