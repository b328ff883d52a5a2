#include <QComboBox>
#include <QStackedWidget>
#include <QToolBar>

#include "editor/strings.h"
#include "files/document_file.h"
#include "pattern/table_canvas.h"
#include "toile/core/fields.h"
#include "widgets/controls.h"
#include "widgets/fields.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

class PatternPane final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PatternPane)

public:
    explicit PatternPane(PatternEditor& patterns)
        : patterns_(patterns),
          editor_(patterns.studio().editor),
          actions_(patterns.studio().actions),
          settings_(patterns.state().settings),
          canvas_(new TableCanvas(patterns)),
          menu_(actions_.menu(Menu::tools)->addMenu(tr("Pattern"))) {
        setObjectName("pattern_pane");
        setAttribute(Qt::WA_StyledBackground);
        tools_->setObjectName("pattern_tools");
        tools_->setIconSize({20, 20});
        options_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
        add_drawing_tools();
        add_marking_tools();
        add_sewing_tools();
        add_tracing_tool();
        add_view_buttons();

        auto* row = new QHBoxLayout;
        row->setContentsMargins(9, 3, 6, 4);
        row->addWidget(options_, 1);
        row->addWidget(garments_);
        row->addWidget(sizes_);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addWidget(tools_);
        column->addLayout(row);
        column->addWidget(canvas_, 1);

        canvas_->tool_changed.listen(this, [this] { actions_.refresh(); });
        patterns.changed.listen(this, [this] { show_choices(); });
    }

private:
    using Kind = TableToolKind;

    [[nodiscard]] bool has_pattern() const {
        return editor_.garment() != nullptr && editor_.garment()->as<GarmentPart>()->design;
    }

    void add_tool(Kind kind, const char* id, const char* picture, const QString& name, const char* key,
                  std::initializer_list<QWidget*> options = {}) {
        const auto choose = [this, kind] {
            editor_.preferences.pattern.set(true);
            actions_.find("workspace_garment")->trigger();
            canvas_->set_tool(kind);
            canvas_->setFocus();
        };
        // Its key is the canvas's own, so that the viewport's tools keep theirs.
        QAction* action = actions_.add(menu_, {.id = id,
                                               .text = name,
                                               .icon = picture,
                                               .run = choose,
                                               .enabled = [this] { return has_pattern(); },
                                               .checked = [this, kind] { return canvas_->tool() == kind; }});
        canvas_->bind(QKeySequence(key), kind);
        tools_->addAction(action);
        QWidget* button = tools_->widgetForAction(action);
        button->setFocusPolicy(Qt::NoFocus);
        const auto show_key = [=] { action->setToolTip(plain_tooltip(name + "  (" + key + ')')); };
        editor_.preferences.maya.changed.listen(this, show_key);
        show_key();

        QWidget* page = make_row({make_label(name, "heading")});
        for (QWidget* option : options) {
            page->layout()->addWidget(option);
        }
        static_cast<QHBoxLayout*>(page->layout())->addStretch(1);
        page->layout()->setSpacing(10);
        options_->addWidget(page);
        canvas_->tool_changed.listen(this, [this, kind, page] {
            if (canvas_->tool() == kind) {
                options_->setCurrentWidget(page);
            }
        });
    }

    template <class T>
    QWidget* choice(const QString& name, T& setting, const std::vector<std::pair<QString, T>>& choices) {
        QStringList labels;
        std::ranges::transform(choices, std::back_inserter(labels), &std::pair<QString, T>::first);
        auto* segments = new Segments(name, labels);
        for (int i = 0; i < labels.size(); ++i) {
            connect(segments->button(i), &QToolButton::clicked, this, [this, &setting, value = choices[i].second] {
                setting = value;
                canvas_->follow();
            });
        }
        // Tools share some settings.
        canvas_->tool_changed.listen(segments, [segments, &setting, choices] {
            segments->show_choice(static_cast<int>(std::ranges::find(choices, setting, &std::pair<QString, T>::second) -
                                                   choices.begin()));
        });
        return segments;
    }

    template <class T>
    QWidget* amount(const QString& label, T& setting, T least, T most) {
        const Quantity quantity = std::is_integral_v<T> ? Quantity::number : Quantity::length;
        auto* field = new TypedField(editor_, label, quantity, [=, this, &setting](std::optional<double> value) {
            setting = static_cast<T>(std::clamp<double>(value.value_or(setting), least, most));
            patterns_.changed.send();
        });
        field->setFixedWidth(std::is_integral_v<T> ? 36 : 70);
        connect(field, &QLineEdit::returnPressed, this, [this] { canvas_->setFocus(); });
        patterns_.changed.listen(field, [field, &setting] { field->show_value(setting); });
        return make_row({make_label(label, "muted"), field});
    }

    QWidget* next_point() {
        return choice(
            tr("Next point"), settings_.drawn,
            {{tr("Corner"), DrawnPoint::corner}, {tr("Smooth"), DrawnPoint::smooth}, {tr("Arc"), DrawnPoint::arc}});
    }

    void add_drawing_tools() {
        add_tool(Kind::select, "pattern_select", "select", tr("Select and move"), "V");
        add_tool(Kind::bend, "pattern_bend", "bend", tr("Bend an edge"), "C",
                 {choice(tr("Bend into"), settings_.bend_to_arc, {{tr("Bézier"), false}, {tr("Arc"), true}})});
        add_tool(Kind::point, "pattern_point", "add_point", tr("Add or remove a point"), "A");
        tools_->addSeparator();
        add_tool(Kind::draw, "pattern_draw", "draw_piece", tr("Draw a piece"), "P", {next_point()});
        add_tool(Kind::rectangle, "pattern_rectangle", "rectangle", tr("Rectangle"), "R");
        add_tool(
            Kind::line, "pattern_line", "inner_line", tr("Inner line"), "L",
            {choice(tr("Kind of line"), settings_.line,
                    {{tr("Drawn"), LineKind::internal}, {tr("Fold"), LineKind::fold}, {tr("Drill"), LineKind::drill}}),
             next_point()});
        add_tool(Kind::hole, "pattern_hole", "hole", tr("Hole"), "O",
                 {choice(tr("Shape of hole"), settings_.round_hole, {{tr("Round"), true}, {tr("Drawn"), false}}),
                  next_point()});
        tools_->addSeparator();
    }

    void add_marking_tools() {
        add_tool(
            Kind::notch, "pattern_notch", "notch", tr("Notch"), "K",
            {choice(tr("Cuts"), settings_.notch_count, {{tr("Single"), 1}, {tr("Double"), 2}, {tr("Triple"), 3}})});
        add_tool(Kind::grain, "pattern_grain", "grain", tr("Grain line"), "G");
        add_tool(Kind::mirror, "pattern_mirror", "on_fold", tr("Mirror a piece"), "M");
        tools_->addSeparator();
        add_tool(Kind::dart, "pattern_dart", "dart", tr("Dart"), "D",
                 {amount(tr("Width"), settings_.dart_width, 0.001F, 1.0F)});
        add_tool(Kind::move_dart, "pattern_move_dart", "move_dart", tr("Move a dart"), "Shift+D");
        add_tool(Kind::pleat, "pattern_pleat", "pleat", tr("Pleat"), "T",
                 {choice(tr("Kind of pleat"), settings_.pleat_style,
                         {{tr("Knife"), "knife"}, {tr("Box"), "box"}, {tr("Inverted"), "inverted"}}),
                  amount(tr("Depth"), settings_.pleat_depth, 0.001F, 1.0F),
                  amount(tr("Count"), settings_.pleat_count, 1, 50)});
        add_tool(Kind::spread, "pattern_spread", "spread", tr("Slash and spread"), "X",
                 {choice(tr("Opens"), settings_.spread_evenly, {{tr("As a wedge"), false}, {tr("Evenly"), true}}),
                  amount(tr("By"), settings_.spread, 0.001F, 2.0F)});
        tools_->addSeparator();
    }

    void add_sewing_tools() {
        add_tool(Kind::sew, "pattern_sew", "sew", tr("Sew edges"), "S");
        add_tool(Kind::closure, "pattern_closure", "zip", tr("Zip or buttons"), "B",
                 {choice(tr("Closure"), settings_.closure,
                         {{tr("Zip"), SeamKind::zip}, {tr("Buttons"), SeamKind::buttons}})});
        add_tool(Kind::waistband, "pattern_waistband", "waistband", tr("Waistband"), "W",
                 {amount(tr("Height"), settings_.band_height, 0.005F, 0.5F)});
        tools_->addSeparator();
    }

    void add_tracing_tool() {
        const auto text_button = [this](const QString& text, std::function<void()> run) {
            auto* button = new QToolButton;
            button->setText(text);
            button->setProperty("role", "segment");
            connect(button, &QToolButton::clicked, this, std::move(run));
            return button;
        };
        QToolButton* remove = text_button(tr("Remove"), [this] {
            patterns_.apply({"set_tracing", Value::Record{{"file", ""}}}, tr("Remove the picture"));
        });
        auto* opacity = new SliderField(
            editor_, {.label = tr("Opacity"),
                      .minimum = 0,
                      .maximum = 1,
                      .call = [this](double value) { return patterns_.call("set_tracing", {{"opacity", value}}); },
                      .step = [] { return tr("Fade the picture"); }});
        opacity->setFixedWidth(120);
        patterns_.changed.listen(this, [=, this] {
            const Tracing& tracing = patterns_.state().tracing;
            opacity->show_value(tracing.opacity);
            opacity->setVisible(tracing.picture != nullptr);
            remove->setVisible(tracing.picture != nullptr);
        });
        add_tool(Kind::tracing, "pattern_tracing", "tracing", tr("Picture to trace"), "I",
                 {text_button(tr("Load…"), [this] { load_picture(); }), remove, opacity});
    }

    void load_picture() {
        const QString file = ask_for_file(*window(), tr("Picture to trace"), tr("Pictures (*.png *.jpg *.jpeg)"));
        const TableView& view = canvas_->view();
        const Value::Record parameters{{"file", native_path(file)},
                                       {"at", to_value(view.point_at({0.1F * view.size.x(), 0.9F * view.size.y()}))},
                                       {"width", 0.8F * view.size.x() / view.scale}};
        if (!file.isEmpty() && patterns_.apply({"set_tracing", parameters}, tr("Load a picture"))) {
            canvas_->frame_all();
        }
        canvas_->setFocus();
    }

    void add_view_buttons() {
        Preferences& preferences = editor_.preferences;
        actions_.add_toggle(Menu::view,
                            {.id = "show_pattern", .text = tr("Pattern beside the garment"), .icon = "pattern"},
                            preferences.pattern);
        menu_->addSeparator();
        auto* column = new QVBoxLayout;
        for (QAction* action :
             {actions_.add(menu_, {.id = "frame_pattern",
                                   .text = tr("Frame the pattern"),
                                   .icon = "frame",
                                   .run = [this] { canvas_->frame_all(); }}),
              actions_.add_toggle(Menu::view, {.id = "edge_lengths", .text = tr("Lengths of edges"), .icon = "lengths"},
                                  preferences.edge_lengths),
              actions_.add_toggle(Menu::view, {.id = "allowances", .text = tr("Seam allowances"), .icon = "allowance"},
                                  preferences.allowances),
              actions_.add_toggle(Menu::view,
                                  {.id = "snap_to_grid", .text = tr("Snap to the pattern's grid"), .icon = "snap_grid"},
                                  preferences.snap_to_grid)}) {
            QToolButton* button = button_for(action);
            button->setProperty("role", "floating");
            button->setFixedSize(30, 30);
            button->setFocusPolicy(Qt::NoFocus);
            button->setCursor(Qt::ArrowCursor);
            column->addWidget(button);
        }
        static_cast<QGridLayout*>(canvas_->layout())->addLayout(column, 0, 0, Qt::AlignTop | Qt::AlignRight);
    }

    static void show_list(QComboBox& list, const QStringList& names, qsizetype current) {
        if (list.property("names").toStringList() != names) {
            list.setProperty("names", names);
            list.clear();
            list.addItems(names);
        }
        list.setSizeAdjustPolicy(QComboBox::AdjustToContents);
        list.setMaximumWidth(130);
        list.setCurrentIndex(static_cast<int>(current));
        list.setVisible(names.size() > 1);
    }

    void show_choices() {
        const std::vector<const Object*> garments = editor_.scene().all<GarmentPart>();
        QStringList names;
        std::ranges::transform(garments, std::back_inserter(names),
                               [](const Object* garment) { return to_qt(garment->name); });
        show_list(*garments_, names, std::ranges::find(garments, editor_.garment()) - garments.begin());
        names.clear();
        const std::vector<std::string>& sizes = patterns_.sizes();
        std::ranges::transform(sizes, std::back_inserter(names),
                               [](const std::string& size) { return tr("Size %1").arg(to_qt(size)); });
        show_list(*sizes_, names, std::ranges::find(sizes, patterns_.size()) - sizes.begin());
    }

    PatternEditor& patterns_;
    Editor& editor_;
    Actions& actions_;
    TableSettings& settings_;
    TableCanvas* canvas_;
    QMenu* menu_;
    QToolBar* tools_ = new QToolBar;
    QStackedWidget* options_ = new QStackedWidget;
    QComboBox* garments_ = make_choice_list(tr("Garment of the pattern"), {}, [this](int row) {
        editor_.select({editor_.scene().all<GarmentPart>().at(row)->id});
    });
    QComboBox* sizes_ =
        make_choice_list(tr("Size"), {}, [this](int row) { patterns_.show_size(patterns_.sizes().at(row)); });
};

}  // namespace

QWidget* make_pattern_pane(PatternEditor& patterns) {
    return new PatternPane(patterns);
}

}  // namespace toile::studio
