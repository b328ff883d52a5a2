#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>

#include "editor/strings.h"
#include "garment/pages.h"
#include "toile/cloth/fabrics.h"
#include "toile/core/fields.h"
#include "toile/garment/geometry.h"
#include "toile/scene/body_part.h"
#include "wardrobe/pages.h"
#include "widgets/colour_dialog.h"

namespace toile::studio {
namespace {

std::vector<Seam> closures_of(const Pattern& pattern) {
    std::vector<Seam> closures;
    std::ranges::copy_if(pattern.seams, std::back_inserter(closures),
                         [](const Seam& seam) { return seam.kind == SeamKind::zip || seam.kind == SeamKind::buttons; });
    return closures;
}

class DesignPage final : public WardrobePage {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::DesignPage)

public:
    explicit DesignPage(const Studio& studio) : WardrobePage(studio) {
        const auto trigger = [this](const char* id) { return [=, this] { studio_.actions.find(id)->trigger(); }; };
        add_labelled(tr("Client"), with_tip(clients_, tr("The garment and its pattern follow whoever wears it")));
        column().addWidget(make_row(
            {keep_, make_menu_button(tr("Measurements"), {{tr("Type them"), trigger("workspace_body")},
                                                          {tr("Read a table…"), trigger("import_measurements")}})}));
        size_row_ = add_labelled(tr("Size"), sizes_);
        add_labelled(tr("Fabric"), make_row({colour_, fabrics_}));
        column().addLayout(options_);
        add_heading(tr("Sewing"));
        add_labelled(tr("Layer"), with_tip(layer_, tr("Higher layers are worn over lower ones")));
        layer_->use_units({{{""}}}, 0, 100);
        order_->setMinimumWidth(1);
        column().addWidget(order_);
        spacing_row_ = add_labelled(tr("Mesh size"),
                                    with_tip(spacing_, tr("Smaller triangles show finer folds, and take longer")));
        column().addWidget(anew_);
    }

private:
    void set(const char* name, Value value, const QString& step) {
        apply("set_garment", {{name, std::move(value)}}, step);
    }

    /// The rows are the bodies, then a new woman, a new man, and nobody.
    void choose_client(std::size_t row) {
        const ObjectId garment = editor_.garment()->id;
        const ObjectId before = editor_.garment()->as<GarmentPart>()->body;
        const auto bodies = editor_.scene().all<BodyPart>();
        ObjectId client = row < bodies.size() ? bodies[row]->id : 0;
        if (row == bodies.size() || row == bodies.size() + 1) {
            const auto added =
                editor_.apply({"add_body", Value::Record{{"sex", row == bodies.size() ? "female" : "male"}}});
            client = added ? added_by(*added) : before;
        }
        if (client == before) {
            return;
        }
        set("body", client, tr("Change client"));
        editor_.select({});
        editor_.select({garment});
        Value::List rest;
        for (const Object* other : garments_on(editor_.scene(), before)) {
            rest.emplace_back(other->id);
        }
        if (!rest.empty() && before != 0 && client != 0 && editor_.garment()->as<GarmentPart>()->body == client) {
            const Call move{"set_garment", Value::Record{{"garment", rest}, {"body", client}}};
            editor_.told.send({Message::Level::advice,
                               tr("%1 still wears the rest of the outfit.").arg(to_qt(editor_.scene().at(before).name)),
                               tr("Move that too"), [=, this] { editor_.apply(move, tr("Change client")); }});
        }
    }

    void choose_fabric(int row) {
        if (row < std::ssize(stock_fabrics())) {
            // Another cloth, in the colour that the garment has.
            apply("set_garment", {{"fabric", stock_fabrics()[row].name}, {"colour", to_value(shown_colour_)}},
                  tr("Choose %1").arg(fabrics_->itemText(row).toLower()));
        }
    }

    void choose_colour() {
        ask_for_colour(editor_, *this, shown_colour_, tr("Colour the garment"),
                       [this](const Value& colour) { return call("set_garment", {{"colour", colour}}); });
    }

    void add_option(const DesignOption& option) {
        const QString label = translated(option.label);
        const QString step = tr("Set %1").arg(label.toLower());
        const auto record = [name = option.name](Value value) { return Value::Record{{name, std::move(value)}}; };
        if (option.flag) {
            QCheckBox* box =
                make_tick(label, translated(option.help), [=, this](bool on) { set("options", record(on), step); });
            options_->addWidget(box);
            shown_.emplace_back([box](double value) { box->setChecked(value != 0); });
            return;
        }
        auto* field = new AmountField(
            editor_, {.label = label,
                      .quantity = option.quantity,
                      .minimum = option.minimum,
                      .maximum = option.maximum,
                      .call = [=, this](double value) { return call("set_garment", {{"options", record(value)}}); },
                      .step = [step] { return QString(step); }});
        field->on_emptied = [=, this] { set("options", record({}), tr("Reset %1").arg(label.toLower())); };
        QLabel* name = make_label(label);
        name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto* row = new QHBoxLayout;
        row->addWidget(with_tip(name, option.help.empty() ? label : translated(option.help)), 1);
        row->addWidget(with_tip(field, tr("Drag it, or click and type. Empty it for the usual value")));
        options_->addLayout(row);
        shown_.emplace_back([field](double value) { field->show_value(value); });
    }

    void add_closure(const Seam& seam) {
        const QString name = to_qt(seam.name).replace('_', ' ');
        QCheckBox* box =
            make_tick(tr("%1 done up").arg(capitalised(name)), {}, [this, name, seam = seam.name](bool shut) {
                apply("set_seam", {{"seam", seam}, {"values", Value::Record{{"open", !shut}}}},
                      (shut ? tr("Do up %1") : tr("Open %1")).arg(name));
            });
        options_->addWidget(box);
        shown_.emplace_back([box](double shut) { box->setChecked(shut != 0); });
    }

    void show_options(const std::vector<DesignOption>& options, const std::vector<Seam>& closures) {
        std::vector<std::string> rows;
        std::vector<double> values;
        for (const DesignOption& option : options) {
            rows.push_back(to_json(Value::List{option.name, option.label, option.minimum, option.maximum}));
            values.push_back(option.value);
        }
        for (const Seam& seam : closures) {
            rows.push_back(to_json(Value::List{seam.name, to_value(seam.kind)}));
            values.push_back(seam.open ? 0 : 1);
        }
        // The field that is being dragged must outlive its drag.
        if (rows != rows_ && !editor_.document().has_draft()) {
            rows_ = rows;
            shown_.clear();
            clear_layout(*options_);
            if (!rows.empty()) {
                options_->addSpacing(12);
                options_->addWidget(make_label(tr("Cut"), "heading"));
            }
            std::ranges::for_each(options, [this](const DesignOption& option) { add_option(option); });
            std::ranges::for_each(closures, [this](const Seam& seam) { add_closure(seam); });
        }
        for (std::size_t i = 0; i < shown_.size() && rows == rows_; ++i) {
            shown_[i](values[i]);
        }
    }

    void show_client(const GarmentPart& part) {
        const auto bodies = editor_.scene().all<BodyPart>();
        QStringList names;
        for (const Object* body : bodies) {
            names.append(to_qt(body->name));
        }
        names << tr("A new woman") << tr("A new man") << tr("Nobody");
        const auto wearer = std::ranges::find(bodies, part.body, &Object::id);
        show_choices(*clients_, names, wearer == bodies.end() ? names.size() - 1 : wearer - bodies.begin());
        QStringList worn;
        for (const Object* garment : garments_on(editor_.scene(), part.body)) {
            worn.append(tr("%1 (%2)").arg(to_qt(garment->name)).arg(garment->as<GarmentPart>()->layer));
        }
        order_->setText(tr("From the skin outwards: %1").arg(worn.join(", ")));
        order_->setVisible(part.body != 0 && worn.size() > 1);
    }

    void show_fabric(const GarmentPart& part, const Pattern& pattern) {
        const Fabric& fabric = part.ready_made ? part.ready_made->garment->fabrics.front() : pattern.fabric;
        QStringList names = stock_fabric_names();
        const auto row = std::ranges::find(stock_fabrics(), fabric.name, &Fabric::name) - stock_fabrics().begin();
        if (row == names.size()) {
            names.append(fabric.name.empty() ? tr("Its own") : capitalised(to_qt(fabric.name)));
        }
        show_choices(*fabrics_, names, row);
        fabrics_->setVisible(!part.is_shoes());
        shown_colour_ = fabric.colour;
        if (const SolvedGarment* solved = editor_.garment()->solution<GarmentPart>();
            part.is_shoes() && solved != nullptr && solved->worn) {
            shown_colour_ = part.shoe_colour.value_or(solved->worn->drape.garment->fabrics.front().colour);
        }
        colour_->setIcon(swatch_of(shown_colour_));
    }

    void show_garment(const Object& /*garment*/, const GarmentPart& part,
                      const std::shared_ptr<const Pattern>& pattern) override {
        show_client(part);
        show_fabric(part, *pattern);
        QStringList sizes;
        for (const std::string& size : sizes_of(*pattern)) {
            sizes.append(to_qt(size));
        }
        show_choices(*sizes_, sizes, std::max<qsizetype>(sizes.indexOf(to_qt(part.size)), 0));
        size_row_->setVisible(sizes.size() > 1);
        keep_->setChecked(part.keep_size);
        keep_->setEnabled(!part.is_shoes());
        show_options(part.design ? options_of(*part.design) : std::vector<DesignOption>(), closures_of(*pattern));
        layer_->show_value(part.layer);
        spacing_->show_value(part.spacing);
        spacing_row_->setVisible(part.design != nullptr);
        anew_->setVisible(part.design != nullptr);
        anew_->setEnabled(part.body != 0);
    }

    [[nodiscard]] TypedField* make_field(const QString& label, Quantity quantity, const char* name) {
        return new TypedField(editor_, label, quantity, [=, this](std::optional<double> value) {
            value ? set(name, *value, tr("Set %1").arg(label.toLower())) : refresh();
        });
    }

    QComboBox* clients_ = make_choice_list(tr("Client"), {}, [this](int row) { choose_client(row); });
    QCheckBox* keep_ =
        make_tick(tr("Keep this size"), tr("The pattern stays as it is cut, to try it on another body"),
                  [this](bool on) { set("keep_size", on, on ? tr("Keep the size") : tr("Follow the body")); });
    QComboBox* sizes_ = make_choice_list(
        tr("Size"), {}, [this](int row) { set("size", sizes_->itemText(row).toStdString(), tr("Choose a size")); });
    QComboBox* fabrics_ = make_choice_list(tr("Fabric of the garment"), {}, [this](int row) { choose_fabric(row); });
    QToolButton* colour_ = make_icon_button("paint", tr("Colour of the garment"), [this] { choose_colour(); });
    QVBoxLayout* options_ = new QVBoxLayout;
    TypedField* layer_ = make_field(tr("Layer"), Quantity::number, "layer");
    QLabel* order_ = make_note({});
    TypedField* spacing_ = make_field(tr("Mesh size"), Quantity::length, "spacing");
    QPushButton* anew_ =
        with_tip(make_button(
                     tr("Sew anew"), [this] { editor_.start(tr("Sewing"), call("sew_garment")); }, "sew"),
                 tr("Starts again from the flat pieces, as for a drape that is caught"));
    QWidget* size_row_ = nullptr;
    QWidget* spacing_row_ = nullptr;
    Vec3 shown_colour_ = Vec3::Zero();
    std::vector<std::string> rows_;
    std::vector<std::function<void(double)>> shown_;  ///< one for each of `rows_`
};

}  // namespace

QWidget* make_design_page(const Studio& studio) {
    return new DesignPage(studio);
}

}  // namespace toile::studio
