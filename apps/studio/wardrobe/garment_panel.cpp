#include <QComboBox>
#include <QGridLayout>
#include <QPushButton>
#include <QTabWidget>

#include "editor/strings.h"
#include "editor/wording.h"
#include "toile/core/error.h"
#include "toile/scene/solve.h"
#include "wardrobe/pages.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

/// What keeps the garment from being seen as it is meant; empty if nothing does.
QString trouble_with(const Scene& scene, const Object& garment) {
    const GarmentPart& part = *garment.as<GarmentPart>();
    try {
        const std::shared_ptr<const Pattern> pattern = pattern_of(scene, garment);
        if (part.design && pattern->pieces.empty()) {
            return QObject::tr("Draw a first piece in the pattern's view.");
        }
        if (part.design &&
            std::ranges::none_of(pattern->pieces, [](const auto& one) { return one.place.has_value(); })) {
            return QObject::tr("Nothing is worn yet. Sew the pieces, and give each a place in the Pattern tab.");
        }
    } catch (const Error& error) {
        return QObject::tr("It cannot be drafted: %1").arg(without_flags(error.what()));
    }
    if (part.body == 0) {
        return QObject::tr("Nobody wears it. Choose a client in the Design tab.");
    }
    const SolvedGarment* solved = garment.solution<GarmentPart>();
    if (solved != nullptr && !solved->failure.empty() && !is_stale(scene, garment.id)) {
        return QObject::tr("It cannot be sewn: %1").arg(without_flags(solved->failure));
    }
    return {};
}

/// Which garment the tabs show, and the ways to one more or one fewer.
QWidget* make_garment_bar(const Studio& studio, const Wardrobe& wardrobe) {
    Editor& editor = studio.editor;
    QComboBox* list = make_choice_list(QObject::tr("Which garment"), {}, [&editor](int row) {
        editor.select({editor.scene().all<GarmentPart>().at(static_cast<std::size_t>(row))->id});
    });
    list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* more = new QPushButton(icon("garment"), QObject::tr("Add"));
    more->setAccessibleName(QObject::tr("Add a garment"));
    more->setMenu(new QMenu(more));
    more->menu()->addActions(wardrobe.stock_actions());
    more->menu()->addSeparator();
    more->menu()->addActions(wardrobe.other_actions());
    QToolButton* remove = make_icon_button("delete", QObject::tr("Delete this garment"), [&editor] {
        editor.apply({"delete", Value::Record{{"object", editor.garment()->id}}},
                     QObject::tr("Delete %1").arg(to_qt(editor.garment()->name)));
    });
    QLabel* trouble = make_note({});
    trouble->setObjectName("garment_trouble");
    trouble->setMinimumWidth(1);
    set_look(*trouble, "role", "warning");

    auto* bar = new QWidget;
    auto* grid = new QGridLayout(bar);
    grid->setContentsMargins(10, 4, 10, 2);
    grid->setSpacing(4);
    grid->setColumnStretch(0, 1);
    grid->addWidget(list, 0, 0);
    grid->addWidget(more, 0, 1);
    grid->addWidget(remove, 0, 2);
    grid->addWidget(trouble, 1, 0, 1, 3);
    editor.watch(bar, [=, &editor] {
        const auto garments = editor.scene().all<GarmentPart>();
        QStringList names;
        for (const Object* garment : garments) {
            names.append(to_qt(garment->name));
        }
        show_choices(*list, names, std::ranges::find(garments, editor.garment()) - garments.begin());
        // The tabs must not move under a drag.
        if (!editor.document().has_draft()) {
            trouble->setText(editor.garment() == nullptr ? QString() : trouble_with(editor.scene(), *editor.garment()));
            trouble->setVisible(!trouble->text().isEmpty());
        }
    });
    return bar;
}

}  // namespace

QWidget* make_garment_choices(const Wardrobe& wardrobe) {
    constexpr int across = 4;
    auto* choices = new QWidget;
    auto* grid = new QGridLayout(choices);
    grid->setContentsMargins({});
    grid->setSpacing(4);
    int count = 0;
    for (QAction* action : wardrobe.stock_actions()) {
        QToolButton* card = button_for(action, Qt::ToolButtonTextUnderIcon);
        card->setProperty("role", "card");
        card->setStyleSheet("padding: 8px 0");
        card->setIconSize({30, 30});
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        grid->addWidget(card, count / across, count % across);
        grid->setColumnStretch(count++ % across, 1);
    }
    for (QAction* action : wardrobe.other_actions()) {
        grid->addWidget(push_button_for(action), grid->rowCount(), 0, 1, across);
    }
    return choices;
}

QWidget* make_garment_panel(const Studio& studio, Wardrobe& wardrobe, Baking& baking, QWidget* inspector) {
    auto* tabs = new QTabWidget;
    tabs->setAccessibleName(QObject::tr("Garment"));
    tabs->addTab(make_design_page(studio), QObject::tr("Design"));
    tabs->addTab(inspector, QObject::tr("Pattern"));
    tabs->addTab(make_garment_fit_page(studio, wardrobe), QObject::tr("Fit"));
    tabs->addTab(make_motion_page(studio, baking), QObject::tr("Motion"));
    tabs->addTab(make_print_page(studio), QObject::tr("Print"));
    // Left in the old tab, the focus would pass to a control of the new one.
    QObject::connect(tabs, &QTabWidget::tabBarClicked, tabs, [studio] { studio.viewport.setFocus(); });
    auto* panel = new QWidget;
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(make_garment_bar(studio, wardrobe));
    column->addWidget(tabs);
    return panel;
}

}  // namespace toile::studio
