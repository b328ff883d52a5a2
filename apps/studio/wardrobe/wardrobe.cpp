#include "wardrobe/wardrobe.h"

#include <QDir>
#include <QFileInfo>

#include "editor/strings.h"
#include "files/document_file.h"
#include "toile/scene/garment_fit.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

struct StockGarment {
    const char* id;
    const char* design;
    const char* label;
    const char* icon;
};

constexpr std::array stock_garments{
    StockGarment{"dress_tshirt", "tshirt", QT_TRANSLATE_NOOP("toile", "T-shirt"), "garment"},
    StockGarment{"dress_shirt", "shirt", QT_TRANSLATE_NOOP("toile", "Shirt"), "shirt"},
    StockGarment{"dress_jacket", "jacket", QT_TRANSLATE_NOOP("toile", "Jacket"), "jacket"},
    StockGarment{"dress_dress", "dress", QT_TRANSLATE_NOOP("toile", "Dress"), "dress"},
    StockGarment{"dress_skirt", "skirt", QT_TRANSLATE_NOOP("toile", "Skirt"), "skirt"},
    StockGarment{"dress_trousers", "trousers", QT_TRANSLATE_NOOP("toile", "Trousers"), "trousers"},
    StockGarment{"dress_shoes", "shoes", QT_TRANSLATE_NOOP("toile", "Shoes"), "shoes"}};

/// These files say neither what is sewn to what, nor where a piece is worn.
constexpr const char* unsewn_patterns = "*.dxf *.svg";

void paint_legend(QPainter& painter, const View& view, const FitLegend& legend) {
    const int line = painter.fontMetrics().height();
    const int pitch = line + 8;
    const auto gaps = static_cast<int>(legend.stops.size()) - 1;
    const QString title = translated(legend.title);
    int width = painter.fontMetrics().horizontalAdvance(title);
    for (const FitLegend::Stop& stop : legend.stops) {
        width = std::max(width, 20 + painter.fontMetrics().horizontalAdvance(to_qt(stop.label)));
    }
    QRectF plate(0, 0, width + 20, (gaps * pitch) + (2 * line) + 20);
    plate.moveBottomRight(QPointF(view.size.width - 10, view.size.height - 10));
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().panel);
    painter.drawRoundedRect(plate, 6, 6);
    painter.setPen(theme().text);
    painter.drawText(plate.adjusted(10, 6, 0, 0), Qt::AlignTop, title);
    const QRectF bar(plate.left() + 10, plate.top() + (1.5 * line) + 12, 12, gaps * pitch);
    QLinearGradient colours(bar.bottomLeft(), bar.topLeft());
    for (int i = 0; i <= gaps; ++i) {
        const FitLegend::Stop& stop = legend.stops[static_cast<std::size_t>(i)];
        colours.setColorAt(static_cast<double>(i) / gaps,
                           QColor::fromRgbF(stop.colour.x(), stop.colour.y(), stop.colour.z()));
        painter.drawText(QRectF(bar.right() + 8, bar.bottom() - (i * pitch) - (line / 2.0), width, line),
                         Qt::AlignVCenter, to_qt(stop.label));
    }
    painter.fillRect(bar, colours);
}

}  // namespace

Wardrobe::Wardrobe(const Studio& studio) : studio_(studio), editor_(studio.editor) {
    QMenu* menu = studio.actions.menu(Menu::add)->addMenu(icon("garment"), tr("&Garment"));
    for (const StockGarment& stock : stock_garments) {
        const QString label = translated(stock.label);
        const auto run = [=, this] {
            dress(tr("Sewing the %1").arg(label.startsWith("T-") ? label : label.toLower()),
                  {{"garment", stock.design}, {"name", label.toStdString()}});
        };
        stock_.append(studio.actions.add(menu, {.id = stock.id, .text = label, .icon = stock.icon, .run = run}));
    }
    menu->addSeparator();
    const auto mesh = [this] {
        const Object* selected = editor_.scene().find(editor_.selection().object);
        return selected != nullptr && selected->kind() == "character" ? selected : nullptr;
    };
    const auto has_body = [this] {
        return std::ranges::any_of(editor_.scene().objects(), [](const auto& one) { return one->kind() == "body"; });
    };
    others_ = {studio.actions.add(menu, {.id = "dress_file",
                                         .text = tr("From a pattern or a 3D file…"),
                                         .icon = "open",
                                         .run = [this] { dress_from_file(); }}),
               studio.actions.add(menu, {.id = "new_pattern",
                                         .text = tr("Draw a new pattern"),
                                         .icon = "pattern",
                                         .run = [this] { add_unsewn({}, tr("New pattern")); }}),
               studio.actions.add(menu, {.id = "dress_mesh",
                                         .text = tr("Wear the selected mesh"),
                                         .icon = "attach",
                                         .run = [=, this] { dress(tr("Putting it on"), {{"object", mesh()->id}}); },
                                         .enabled = [=] { return mesh() != nullptr && has_body(); }})};
    for (Signal<>* signal : {&editor_.scene_changed, &editor_.time_changed, &map_changed}) {
        signal->listen(this, [this] { painted_.reset(); });
    }
    editor_.document_replaced.listen(this, [this] { show_map({}); });
}

ObjectId Wardrobe::wearer() {
    if (editor_.body() != nullptr) {
        return editor_.body()->id;
    }
    for (const auto& object : editor_.scene().objects()) {
        if (object->kind() == "body") {
            return object->id;
        }
    }
    const std::optional<Report> report = editor_.apply({"add_body"});
    return report ? added_by(*report) : 0;
}

void Wardrobe::present(const Report& report) {
    editor_.select({added_by(report)});
    studio_.actions.find("workspace_garment")->trigger();
    studio_.viewport.setFocus();
}

void Wardrobe::add_unsewn(Value::Record garment, const QString& step) {
    garment.emplace_back("body", wearer());
    if (const std::optional<Report> report = editor_.apply({"add_garment", std::move(garment)}, step)) {
        present(*report);
    }
}

void Wardrobe::dress(const QString& title, Value::Record garment) {
    const Message remedy{.remedy = tr("Add it unsewn"), .on_remedy = [=, this] { add_unsewn(garment, {}); }};
    garment.emplace_back("body", wearer());
    studio_.actions.find("workspace_garment")->trigger();
    editor_.pause_wanted.send();
    editor_.set_time({});
    editor_.start(title, {"dress", std::move(garment)}, [this](const Report& report) { present(report); }, remedy);
}

void Wardrobe::dress_from_file() {
    const QString file =
        ask_for_file(*studio_.viewport.window(), tr("Garment"),
                     tr("Patterns, designs and 3D garments (*.json %1 %2)").arg(unsewn_patterns, character_patterns));
    const QString name = QFileInfo(file).fileName();
    if (QDir::match(unsewn_patterns, name)) {
        add_unsewn({{"garment", native_path(file)}}, tr("Read %1").arg(name));
    } else if (!file.isEmpty()) {
        dress(tr("Putting on %1").arg(name), {{"garment", native_path(file)}});
    }
}

void Wardrobe::show_map(std::optional<FitMap> map) {
    map_ = map;
    map_changed.send();
    studio_.viewport.redraw();
}

void Wardrobe::restyle(std::vector<Drawable>& drawables) {
    if (!map_ || editor_.tasks().glimpse()) {
        return;
    }
    const auto is_garment = [this](const Drawable& drawable) {
        const Object* object = editor_.scene().find(drawable.object);
        return object != nullptr && object->kind() == "garment";
    };
    if (!painted_) {
        std::vector<Drawable> garments;
        std::ranges::copy_if(drawables, std::back_inserter(garments), is_garment);
        editor_.attempt([&] { show_fit_map(editor_.scene(), *map_, editor_.time(), garments); });
        painted_ = std::move(garments);
    }
    std::erase_if(drawables, is_garment);
    drawables.insert(drawables.end(), painted_->begin(), painted_->end());
}

void Wardrobe::paint(QPainter& painter, const View& view) {
    if (map_ && editor_.garment() != nullptr) {
        paint_legend(painter, view, legend_of(*map_));
    }
}

}  // namespace toile::studio
