#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QPushButton>

#include "editor/strings.h"
#include "editor/wording.h"
#include "files/document_file.h"
#include "toile/core/fields.h"
#include "toile/garment/allowance.h"
#include "toile/garment/cutting.h"
#include "toile/garment/geometry.h"
#include "wardrobe/pages.h"
#include "wardrobe/print_preview.h"

namespace toile::studio {
namespace {

/// All that a preview is made from.
struct PrintOrder {
    std::shared_ptr<const Pattern> pattern;
    std::string size;  ///< empty for all
    bool layout = false;
    Paper paper = Paper::a4;
    bool allowances = true;
    float fabric_width = CuttingOptions().fabric_width;
    bool folded = false;
    bool one_way = false;

    bool operator==(const PrintOrder&) const = default;
};

struct PrintResult {
    Printout printout;
    std::vector<CuttingLayout> layouts;
    std::string failure;
};

PrintResult printed(const PrintOrder& order, const Progress& progress) {
    PrintResult result;
    try {
        Pattern pattern = order.size.empty() ? *order.pattern : in_size(*order.pattern, order.size);
        pattern = order.allowances ? pattern : with_allowances(pattern, 0, 0);
        if (order.layout) {
            result.layouts = cutting_layouts(pattern, {order.fabric_width, order.folded, order.one_way}, progress);
            std::ranges::transform(result.layouts, std::back_inserter(result.printout.sheets), &CuttingLayout::sheet);
        } else {
            result.printout = print_pattern(pattern, order.paper, progress);
        }
    } catch (const Error& error) {
        result.failure = error.what();
    }
    return result;
}

class PrintingPage final : public WardrobePage {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PrintingPage)

public:
    explicit PrintingPage(const Studio& studio) : WardrobePage(studio) {
        column().addWidget(filling(what_));
        size_row_ = add_labelled(tr("Size"), sizes_);
        add_labelled(tr("Paper"), papers_);
        column().addWidget(
            make_row({allowances_, nullptr, with_tip(seams_, tr("Beyond an edge that is sewn, unless it has its own")),
                      with_tip(hems_, tr("Beyond a hem, unless it has its own"))}));
        for (TypedField* field : {seams_, hems_}) {
            field->setFixedWidth(66);
        }
        width_row_ = add_labelled(tr("Fabric width"), width_);
        column().addWidget(lay_row_);
        summary_->setObjectName("print_summary");
        summary_->setWordWrap(true);
        summary_->setMinimumWidth(1);
        column().addWidget(summary_);
        preview_->setAccessibleName(tr("Preview"));
        add_filling(preview_);
        column().addWidget(saving_);
    }

private:
    void change(const std::function<void()>& set) {
        set();
        refresh();
    }

    void save(const QString& filter, const QString& extension) {
        studio_.document.finish_typing();
        const QString stem = to_qt(editor_.garment()->name) + (order_.layout ? tr(" layout") : QString());
        const QString file = studio_.document.ask_to_write(tr("Save the pattern"), filter, {extension}, stem);
        if (file.isEmpty()) {
            return;
        }
        Value::Record parameters{{"file", native_path(file)},
                                 {"size", order_.size},
                                 {"paper", to_value(extension == ".pdf" ? order_.paper : Paper::whole)},
                                 {"allowances", order_.allowances}};
        if (order_.layout) {
            parameters.insert(
                parameters.end(),
                {{"fabric_width", order_.fabric_width}, {"folded", order_.folded}, {"one_way", order_.one_way}});
        }
        const QString done = extension == ".pdf" && !order_.layout
                                 ? tr("Exported %1. Print it at 100%, and measure its test square").arg(file)
                                 : tr("Exported %1").arg(file);
        editor_.start(tr("Exporting %1").arg(QFileInfo(file).fileName()),
                      call(order_.layout ? "cutting_layout" : "print_pattern", std::move(parameters)),
                      [=, this](const Report& /*report*/) { editor_.tell(Message::Level::note, done); });
    }

    [[nodiscard]] QString summary_of(const PrintOrder& order, const PrintResult& result) const {
        if (!result.failure.empty()) {
            return capitalised(without_flags(result.failure));
        }
        if (!order.layout) {
            const std::size_t pages = result.printout.pages.size();
            return pages == 1 ? tr("One page, at full size") : tr("%1 pages, at full size").arg(pages);
        }
        constexpr double yard = 0.9144;
        QStringList lines;
        for (const CuttingLayout& layout : result.layouts) {
            const QString length = editor_.preferences.inches.on()
                                       ? tr("%1 yd").arg(std::ceil(8 * layout.to_buy / yard) / 8)
                                       : tr("%1 m").arg(layout.to_buy, 0, 'f', 1);
            const QString line = tr("Buy %1 of %2 (%3% is used)")
                                     .arg(length, to_qt(layout.fabric), QString::number(qRound(100 * layout.used)));
            lines.append(layout.size.empty() ? line : to_qt(layout.size) + ": " + line);
        }
        return lines.join('\n');
    }

    /// In the background, and one order at a time.
    void make_preview() {
        if (!working_.expired() || editor_.document().has_draft()) {
            return;
        }
        if (order_ == previewed_) {
            summary_->setText(summary_of(previewed_, result_));
            return;
        }
        const auto result = std::make_shared<PrintResult>();
        working_ = result;
        summary_->setText(tr("Laying out the pieces…"));
        editor_.tasks().start(
            {}, [result, order = order_](const Progress& progress) { *result = printed(order, progress); },
            [this, result, order = order_] {
                working_.reset();
                previewed_ = order;
                result_ = std::move(*result);
                preview_->show_sheets(result_.printout.sheets);
                refresh();
            });
    }

    void show_garment(const Object& /*garment*/, const GarmentPart& part,
                      const std::shared_ptr<const Pattern>& pattern) override {
        order_.pattern = pattern;
        QStringList sizes{tr("All")};
        for (const std::string& size : sizes_of(*pattern)) {
            sizes.append(to_qt(size));
        }
        const qsizetype chosen = std::max<qsizetype>(sizes.indexOf(to_qt(order_.size), 1), 0);
        order_.size = chosen == 0 ? "" : order_.size;
        show_choices(*sizes_, sizes, chosen);
        size_row_->setVisible(sizes.size() > 2);
        what_->show_choice(order_.layout ? 1 : 0);
        papers_->setCurrentIndex(static_cast<int>(order_.paper));
        allowances_->setChecked(order_.allowances);
        seams_->show_value(pattern->seam_allowance);
        hems_->show_value(pattern->hem_allowance);
        seams_->setEnabled(order_.allowances && part.design);
        hems_->setEnabled(order_.allowances && part.design);
        width_->show_value(order_.fabric_width);
        width_row_->setVisible(order_.layout);
        lay_row_->setVisible(order_.layout);
        saving_->setEnabled(!pattern->pieces.empty());
        if (pattern->pieces.empty()) {
            previewed_ = {};
            preview_->show_sheets({});
            summary_->setText(tr("It has no pieces to print."));
        } else {
            make_preview();
        }
    }

    [[nodiscard]] TypedField* make_allowance(const QString& label, const char* name) {
        return new TypedField(editor_, label, Quantity::length, [=, this](std::optional<double> value) {
            value ? apply("set_pattern", {{"values", Value::Record{{name, *value}}}}, tr("Set %1").arg(label.toLower()))
                  : refresh();
        });
    }

    [[nodiscard]] QCheckBox* make_switch(const QString& label, const QString& tip, bool PrintOrder::* member) {
        return make_tick(label, tip, [=, this](bool on) { change([&] { order_.*member = on; }); });
    }

    PrintOrder order_;
    PrintOrder previewed_;
    PrintResult result_;
    std::weak_ptr<PrintResult> working_;

    Segments* what_ = new Segments(tr("Print"), {tr("Pattern"), tr("Cutting layout")},
                                   [this](int row) { change([&] { order_.layout = row == 1; }); });
    QComboBox* sizes_ = make_choice_list(tr("Size to print"), {}, [this](int row) {
        change([&] { order_.size = row == 0 ? "" : sizes_->itemText(row).toStdString(); });
    });
    QComboBox* papers_ = make_choice_list(tr("Paper"), {tr("One sheet"), tr("A0"), tr("A4"), tr("Letter")},
                                          [this](int row) { change([&] { order_.paper = static_cast<Paper>(row); }); });
    QCheckBox* allowances_ = make_switch(
        tr("Allowances"), tr("Adds fabric beyond the sewing lines: for seams, and for hems"), &PrintOrder::allowances);
    TypedField* seams_ = make_allowance(tr("Seam allowance"), "seam_allowance");
    TypedField* hems_ = make_allowance(tr("Hem allowance"), "hem_allowance");
    TypedField* width_ =
        new TypedField(editor_, tr("Fabric width"), Quantity::length, [this](std::optional<double> width) {
            editor_.attempt([&] {
                const Value given = Value::Record{{"fabric_width", width.value_or(CuttingOptions().fabric_width)}};
                order_.fabric_width = from_value<CuttingOptions>(given).fabric_width;
            });
            refresh();
        });
    QWidget* lay_row_ =
        make_row({make_switch(tr("Folded"), tr("The fabric is folded lengthwise, and cut double"), &PrintOrder::folded),
                  make_switch(tr("With nap"), tr("No piece lies upside down"), &PrintOrder::one_way)});
    QLabel* summary_ = make_label({}, "figure");
    PrintPreview* preview_ = new PrintPreview;
    QWidget* saving_ = make_row({make_main_button(tr("PDF…"), [this] { save(tr("PDF documents"), ".pdf"); }),
                                 with_tip(make_button(tr("SVG…"), [this] { save(tr("SVG drawings"), ".svg"); }),
                                          tr("On one sheet, for a projector or a drawing program")),
                                 with_tip(make_button(tr("DXF…"), [this] { save(tr("DXF-AAMA patterns"), ".dxf"); }),
                                          tr("DXF-AAMA, for pattern programs and cutters"))});
    QWidget* size_row_ = nullptr;
    QWidget* width_row_ = nullptr;
};

}  // namespace

QWidget* make_print_page(const Studio& studio) {
    return new PrintingPage(studio);
}

}  // namespace toile::studio
