#include <QComboBox>
#include <QPushButton>

#include "editor/strings.h"
#include "files/document_file.h"
#include "garment/drape_meter.h"
#include "garment/pages.h"
#include "toile/cloth/fabrics.h"
#include "toile/core/fields.h"
#include "widgets/colour_dialog.h"

namespace toile::studio {
namespace {

/// The member's row in the table of fields.
FieldInfo info_of(double Fabric::* member) {
    FieldInfo found;
    const Fabric fabric;
    Fabric::fields(fabric, [&](const auto& item, const FieldInfo& info) {
        if (static_cast<const void*>(&item) == &(fabric.*member)) {
            found = info;
        }
    });
    return found;
}

bool has_figures_of(Fabric fabric, const Fabric& other) {
    fabric.colour = other.colour;
    return fabric == other;
}

class FabricPage final : public GarmentPage {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::FabricPage)

public:
    explicit FabricPage(const Studio& studio) : GarmentPage(studio) {
        fabrics_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        auto* row = new QHBoxLayout;
        row->addWidget(fabrics_, 1);
        row->addWidget(colour_);
        row->addWidget(make_icon_button("open", tr("Load a fabric file"), [this] { load(); }));
        row->addWidget(make_icon_button("save", tr("Save as a fabric file"),
                                        [this] { studio_.actions.find("export_fabric")->trigger(); }));
        column().addLayout(row);
        column().addWidget(meter_);

        const std::vector<FieldUnit> tension{{{"N/m"}}, {{"N/cm"}, 100}, {{"gf/cm"}, 0.980665}};
        add(tr("Weight"), tr("Mass for each unit of area"), &Fabric::density,
            {{{"g/m²", "gsm"}, 1e-3}, {{"kg/m²"}}, {{"oz/yd²", "oz"}, 0.0339057}});
        add(tr("Warp stiffness"), {}, &Fabric::warp, tension);
        add(tr("Weft stiffness"), {}, &Fabric::weft, tension);
        add(tr("Shear stiffness"), {}, &Fabric::shear, tension);
        add(tr("Bending stiffness"), tr("Moment for each unit of curvature"), &Fabric::bending,
            {{{"µN·m"}, 1e-6}, {{"N·m"}}, {{"gf·cm²/cm", "gf·cm"}, 9.80665e-5}});
        add(tr("Stretch limit"), {}, &Fabric::strain_limit, {{{"%"}, 0.01}});
        add(tr("Thickness"), tr("How far it keeps from what it touches"), &Fabric::thickness,
            {{{"mm"}, 1e-3}, {{"cm"}, 0.01}, {{"in", "\""}, 0.0254}});
        add(tr("Friction"), {}, &Fabric::friction, {{{""}}});
        add(tr("Damping"), {}, &Fabric::damping, {{{"ms"}, 1e-3}, {{"s"}}});
        add(tr("Air drag"), {}, &Fabric::air_drag, {{{""}}});
        add_heading(tr("Source of the figures"));
        source_->setObjectName("fabric_source");
        source_->setMinimumWidth(1);
        source_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        column().addWidget(source_);
    }

private:
    [[nodiscard]] Call set(std::string_view field, Value value) const {
        return cloth_call(editor_, "set_cloth", {{"set", Value::Record{{std::string(field), std::move(value)}}}});
    }

    void add(const QString& label, const QString& tip, double Fabric::* member, const std::vector<FieldUnit>& units) {
        const FieldInfo info = info_of(member);
        QString help = tip.isEmpty() ? translated(info.help) : tip;
        for (const FieldUnit& unit : std::span(units).subspan(1)) {
            help += (&unit == &units[1] ? tr("\nAlso takes %1") : tr(", %1")).arg(unit.spellings.front());
        }
        add_field(
            label, help, Quantity::number, [member](const ClothPart& part) { return part.fabric.*member; },
            [this, info](double value) { return set(info.name, value); })
            ->use_units(units, info.minimum, info.maximum);
    }

    void choose(int row) {
        if (row < std::ssize(stock_fabrics())) {
            editor_.apply(cloth_call(editor_, "set_cloth", {{"fabric", stock_fabrics()[row].name}}),
                          tr("Choose %1").arg(fabrics_->itemText(row).toLower()));
        }
    }

    void load() {
        const QString file = ask_for_file(*window(), tr("Load a fabric"), tr("Fabrics (*.json)"));
        editor_.attempt([&] {
            if (!file.isEmpty()) {
                editor_.apply(cloth_call(editor_, "set_cloth", {{"fabric", to_value(read_fabric(native_path(file)))}}),
                              tr("Load a fabric"));
            }
        });
    }

    void choose_colour() {
        ask_for_colour(editor_, *this, editor_.cloth()->as<ClothPart>()->fabric.colour, tr("Colour the cloth"),
                       [this](const Value& colour) { return set("colour", colour); });
    }

    void show_cloth(const Object& /*cloth*/, const ClothPart& part) override {
        const Fabric& fabric = part.fabric;
        const std::vector<Fabric>& stock = stock_fabrics();
        const auto namesake = std::ranges::find(stock, fabric.name, &Fabric::name);
        const bool changed = namesake != stock.end() && !has_figures_of(fabric, *namesake);
        const auto own = static_cast<int>(stock.size());
        fabrics_->removeItem(own);
        if (namesake == stock.end() || changed) {
            const QString name = capitalised(to_qt(fabric.name));
            fabrics_->addItem(changed ? tr("%1, changed").arg(name) : name);
        }
        fabrics_->setCurrentIndex(changed ? own : static_cast<int>(namesake - stock.begin()));

        colour_->setIcon(swatch_of(fabric.colour));
        const QString source = fabric.source.empty() ? tr("None is given.") : to_qt(fabric.source);
        source_->setText(changed && fabric.source == namesake->source ? tr("Before your changes: %1").arg(source)
                                                                      : source);
        meter_->show_fabric(fabric);
    }

    QComboBox* fabrics_ = make_choice_list(tr("Stock fabric"), stock_fabric_names(), [this](int row) { choose(row); });
    QToolButton* colour_ = make_icon_button("paint", tr("Colour of the fabric"), [this] { choose_colour(); });
    DrapeMeter* meter_ = new DrapeMeter;
    QLabel* source_ = make_note({});
};

}  // namespace

QStringList stock_fabric_names() {
    QStringList names;
    for (const Fabric& fabric : stock_fabrics()) {
        names.append(capitalised(translated(fabric.name)));
    }
    return names;
}

QWidget* make_fabric_page(const Studio& studio) {
    return new FabricPage(studio);
}

}  // namespace toile::studio
