#include <QHeaderView>
#include <QPushButton>
#include <QTabWidget>
#include <QTreeWidget>

#include "editor/strings.h"
#include "pattern/inspector_group.h"
#include "pattern/table_painter.h"
#include "toile/core/fields.h"
#include "toile/garment/allowance.h"
#include "toile/garment/seam_lengths.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

using PickKind = PatternPick::Kind;

constexpr int most_rows = 8;

const LaidEdge* selected_edge(const PatternEditor& patterns) {
    const PatternPick& pick = patterns.selection().pick;
    return pick.kind == PickKind::edge ? patterns.table().edge(pick) : nullptr;
}

const InnerLine* selected_line(const PatternEditor& patterns) {
    if (patterns.piece() == nullptr) {
        return nullptr;
    }
    const std::vector<InnerLine>& lines = patterns.piece()->lines;
    const auto found = std::ranges::find(lines, patterns.selection().pick.line, &InnerLine::name);
    return found == lines.end() ? nullptr : &*found;
}

class EdgeGroup final : public InspectorGroup {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::EdgeGroup)

public:
    explicit EdgeGroup(PatternEditor& patterns)
        : InspectorGroup(patterns, [&patterns] { return selected_edge(patterns) != nullptr; }) {
        add_name(tr("Edge"), [this] { return edge().name; }, setter("name"));
        const auto lengthen = [this](const Value& length) {
            const char* moves = pick().at < 0.5F ? "start" : "end";
            return on_piece("set_edge_length", {{"edge", edge().name}, {"length", length}, {"moves", moves}});
        };
        with_tip(
            add_amount(
                tr("Length"), Quantity::length, [this] { return selected_edge(patterns_)->path.length(); }, lengthen),
            tr("The end that you clicked nearer moves"));
        TypedField* allowance =
            add_amount(tr("Allowance"), Quantity::length, [this] { return edge().allowance; }, setter("allowance"));
        allowance->setToolTip(tr("The fabric that is cut beyond it. Empty it for the pattern's own"));
        on_refresh([this, allowance] {
            allowance->setPlaceholderText(amount(allowance_of(table().pattern(), *patterns_.piece(), edge())));
        });
        for (QWidget* control : std::initializer_list<QWidget*>{
                 allowance,
                 with_tip(add_amount(
                              tr("Elastic"), Quantity::fraction, [this] { return edge().elastic; }, setter("elastic")),
                          tr("The length of the elastic in it, over its own; 100% for none")),
                 with_tip(add_tick(
                              tr("Held"), [this] { return edge().held; }, setter("held")),
                          tr("It keeps its height on the body, as under a belt"))}) {
            show_if(control,
                    [this] { return pick().line.empty() || selected_line(patterns_)->kind == LineKind::hole; });
        }
    }

private:
    [[nodiscard]] const PatternEdge& edge() const { return selected_edge(patterns_)->edge; }

    [[nodiscard]] Edit setter(const char* field) const {
        return [this, field](const Value& value) {
            return on_piece("set_edge", {{"edge", edge().name}, {"values", Value::Record{{field, value}}}});
        };
    }
};

class LineGroup final : public InspectorGroup {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::LineGroup)

public:
    explicit LineGroup(PatternEditor& patterns)
        : InspectorGroup(patterns, [&patterns] { return selected_line(patterns) != nullptr; }) {
        add_name(tr("Line"), [this] { return line().name; }, [this](const Value& name) { return set("name", name); });
        show_if(add_choice(
                    tr("Kind of line"), {tr("Drawn"), tr("Fold"), tr("Hole")},
                    [this] { return static_cast<int>(line().kind); },
                    [this](const Value& row) {
                        return set("kind", to_value(static_cast<LineKind>(static_cast<int>(row.number()))));
                    }),
                [this] { return line().kind != LineKind::drill; });
        show_if(with_tip(add_amount(
                             tr("Fold angle"), Quantity::angle, [this] { return line().angle; },
                             [this](const Value& angle) { return set("angle", angle); }),
                         tr("How far it is pressed from flat: above 0 for a ridge on the right side")),
                [this] { return line().kind == LineKind::fold; });
    }

private:
    [[nodiscard]] const InnerLine& line() const { return *selected_line(patterns_); }

    [[nodiscard]] Call set(const char* field, const Value& value) const {
        return on_piece("set_line", {{"line", line().name}, {"values", Value::Record{{field, value}}}});
    }
};

class SeamGroup final : public InspectorGroup {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::SeamGroup)

public:
    explicit SeamGroup(PatternEditor& patterns)
        : InspectorGroup(patterns,
                         [&patterns] { return selected_seam(patterns.table(), patterns.selection()) != nullptr; }) {
        add_name(tr("Seam"), [this] { return seam().name; }, setter("name"));
        add_choice(
            tr("Kind of seam"), {tr("Plain"), tr("Dart"), tr("Gather"), tr("Pleat"), tr("Zip"), tr("Buttons")},
            [this] { return static_cast<int>(seam().kind); },
            [this](const Value& row) {
                return setter("kind")(to_value(static_cast<SeamKind>(static_cast<int>(row.number()))));
            });
        QLabel* lengths = make_label({}, "figure");
        lengths->setObjectName("seam_lengths");
        add_labelled(tr("Its two sides"), lengths);
        QLabel* trouble = make_label({}, "warning");
        trouble->setObjectName("seam_trouble");
        trouble->setWordWrap(true);
        column_->addWidget(trouble);
        on_refresh([=, this] {
            lengths->setText(
                tr("%1 and %2").arg(amount(table().length(seam().first)), amount(table().length(seam().second))));
            trouble->setText(trouble_text());
            trouble->setVisible(!trouble->text().isEmpty());
        });
        const auto closes = [this] { return seam().kind == SeamKind::zip || seam().kind == SeamKind::buttons; };
        show_if(add_amount(
                    tr("Buttons"), Quantity::number, [this] { return seam().buttons; }, setter("buttons")),
                [this] { return seam().kind == SeamKind::buttons; });
        show_if(add_tick(tr("Left open"), [this] { return seam().open; }, setter("open")), closes);
        show_if(add_tick(
                    tr("On both sides of the body"), [this] { return seam().both_sides; }, setter("both_sides")),
                [this] { return table().find(seam().first.front().piece, true) != nullptr; });
        const auto on_seam = [this](const char* operation) {
            return [this, operation] { return Call{operation, Value::Record{{"seam", seam().name}}}; };
        };
        column_->addWidget(make_row({with_tip(step_button(tr("Reverse"), tr("Reverse a seam"), on_seam("reverse_seam")),
                                              tr("Sews the second side the other way round")),
                                     step_button(tr("Unpick"), tr("Unpick a seam"), on_seam("delete_seam"))}));
    }

private:
    [[nodiscard]] const Seam& seam() const { return *selected_seam(table(), patterns_.selection()); }

    [[nodiscard]] Edit setter(const char* field) const {
        return [this, field](const Value& value) {
            return Call{"set_seam", Value::Record{{"seam", seam().name}, {"values", Value::Record{{field, value}}}}};
        };
    }

    [[nodiscard]] QString trouble_text() const {
        if (is_twisted(table().pattern(), seam())) {
            return tr("It is twisted: it joins a right side to a wrong side. Reverse it, unless that is meant.");
        }
        const float first = table().length(seam().first);
        const float second = table().length(seam().second);
        return seam().kind == SeamKind::gather || lengths_agree(first, second)
                   ? QString()
                   : tr("One side is %1 longer. It is eased in, unless you make this a gather.")
                         .arg(amount(std::abs(first - second)));
    }
};

/// What there is while nothing is selected.
class WholeGroup final : public InspectorGroup {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::WholeGroup)

public:
    explicit WholeGroup(PatternEditor& patterns)
        : InspectorGroup(patterns, [&patterns] {
              return patterns.lack().isEmpty() && patterns.selection().pick.kind == PickKind::none;
          }) {
        column_->addWidget(make_note(tr("Click a piece or an edge, in the pattern or on the garment.")));
        for (const auto& [label, field, member] :
             {std::tuple(tr("Seam allowance"), "seam_allowance", &Pattern::seam_allowance),
              std::tuple(tr("Hem allowance"), "hem_allowance", &Pattern::hem_allowance)}) {
            add_amount(
                label, Quantity::length, [this, member] { return table().pattern().*member; },
                [field](const Value& value) {
                    return Call{"set_pattern", Value::Record{{"values", Value::Record{{field, value}}}}};
                });
        }
    }
};

class Inspector final : public Page {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Inspector)

public:
    explicit Inspector(PatternEditor& patterns)
        : patterns_(patterns),
          editor_(patterns.studio().editor),
          groups_{new WholeGroup(patterns), new EdgeGroup(patterns),    new LineGroup(patterns),
                  new SeamGroup(patterns),  make_piece_group(patterns), make_place_group(patterns)} {
        setObjectName("pattern_inspector");
        column().addWidget(unworn_);
        for (InspectorGroup* group : groups_) {
            column().addWidget(group);
        }
        seams_ = add_list("pattern_seams", tr("Seams"));
        seams_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
        connect(seams_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
            if (item != nullptr) {
                patterns_.select({{.kind = PickKind::seam, .name = item->text(0).toStdString()}});
            }
        });
        steps_ = add_list("pattern_steps", tr("Steps"));
        steps_->setSelectionMode(QAbstractItemView::NoSelection);
        connect(steps_, &QTreeWidget::clicked, this, [this](const QModelIndex& cell) {
            if (cell.column() == 1) {
                patterns_.apply({"remove_step", Value::Record{{"step", cell.row() + 1}}}, tr("Remove a step"));
            }
        });
        patterns.changed.listen(this, [this] {
            if (std::exchange(picked_, patterns_.selection().pick) != patterns_.selection().pick &&
                picked_.kind != PickKind::none) {
                come_forward();
            }
            refresh();
        });
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    void come_forward() {
        if (auto* tabs = qobject_cast<QTabWidget*>(parentWidget()->parentWidget())) {
            tabs->setCurrentWidget(this);
        }
    }

    QTreeWidget* add_list(const char* key, const QString& title) {
        auto* section = new Section(key, title, true);
        auto* list = new QTreeWidget;
        set_up_list(*list);
        list->setAccessibleName(tr("List of %1").arg(title.toLower()));
        list->setFocusPolicy(Qt::TabFocus);
        section->content().addWidget(list);
        column().addWidget(section);
        return list;
    }

    /// Keeps the rows that there are, so that the list stays where it was scrolled to.
    static void set_rows(QTreeWidget& list, int rows) {
        while (list.topLevelItemCount() > rows) {
            delete list.topLevelItem(rows);
        }
        while (list.topLevelItemCount() < rows) {
            list.addTopLevelItem(new QTreeWidgetItem);
        }
        list.setFixedHeight(std::min(rows, most_rows) * (list.fontMetrics().height() + 8) + 4);
        list.parentWidget()->parentWidget()->setVisible(rows > 0);
    }

    void show_seams() {
        const QSignalBlocker quiet(seams_);
        const PatternTable& table = patterns_.table();
        const std::vector<Seam>& seams = table.pattern().seams;
        set_rows(*seams_, static_cast<int>(seams.size()));
        seams_->setCurrentItem(nullptr);
        for (const LaidSeam& laid : table.seams()) {
            const Seam& seam = seams[laid.index];
            QTreeWidgetItem* item = seams_->topLevelItem(static_cast<int>(laid.index));
            QPixmap swatch(12, 4);
            swatch.fill(laid.twisted ? theme().error : pattern_seam_colour(laid.index));
            const auto length = [&](const auto& side) {
                return editor_.preferences.format(table.length(side), Quantity::length);
            };
            item->setIcon(0, swatch);
            item->setText(0, to_qt(seam.name));
            item->setText(
                1, laid.twisted ? tr("twisted") : length(seam.first).section(' ', 0, 0) + " / " + length(seam.second));
            item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
            const bool uneven =
                seam.kind != SeamKind::gather && !lengths_agree(table.length(seam.first), table.length(seam.second));
            item->setText(1, (uneven ? "≠ " : "") + item->text(1));
            item->setForeground(1, laid.twisted ? theme().error : uneven ? theme().warning : theme().muted);
            if (&seam == selected_seam(table, patterns_.selection())) {
                seams_->setCurrentItem(item);
            }
        }
    }

    void show_steps(const Design* design) {
        const int before = steps_->topLevelItemCount();
        set_rows(*steps_, design == nullptr ? 0 : static_cast<int>(design->steps.size()));
        for (int i = 0; i < steps_->topLevelItemCount(); ++i) {
            QTreeWidgetItem* item = steps_->topLevelItem(i);
            item->setText(0, QStringLiteral("%1. %2").arg(i + 1).arg(to_qt(describe_step(design->steps[i]))));
            item->setToolTip(0, plain_tooltip(item->text(0)));
            item->setIcon(1, quiet_icon("close"));
            item->setToolTip(1, tr("Remove this step, and keep those after it"));
        }
        if (steps_->topLevelItemCount() > std::max(before, most_rows)) {
            steps_->scrollToBottom();
        }
    }

    void refresh() {
        if (!isVisible()) {
            return;
        }
        const GarmentPart* part = editor_.garment() == nullptr ? nullptr : editor_.garment()->as<GarmentPart>();
        std::ranges::for_each(groups_, &InspectorGroup::refresh);
        unworn_->setVisible(part != nullptr && part->design && part->body == 0);
        show_seams();
        show_steps(part == nullptr ? nullptr : part->design.get());
    }

    /// On the editor's body, or else on a new one.
    void wear() {
        const Call call = patterns_.call("set_garment", {});
        const auto put_on = [this, call](ObjectId body) {
            Call moved = call;
            moved.parameters["body"] = body;
            editor_.apply(moved, tr("Put the pattern on a body"));
        };
        if (editor_.body() != nullptr) {
            put_on(editor_.body()->id);
        } else {
            editor_.start(tr("Adding a body"), {"add_body"},
                          [put_on](const Report& report) { put_on(added_by(report)); });
        }
    }

    PatternEditor& patterns_;
    Editor& editor_;
    std::vector<InspectorGroup*> groups_;
    PatternPick picked_;
    QPushButton* unworn_ = make_button(tr("Put this pattern on a body"), [this] { wear(); }, "woman");
    QTreeWidget* seams_ = nullptr;
    QTreeWidget* steps_ = nullptr;
};

}  // namespace

QWidget* make_pattern_inspector(PatternEditor& patterns) {
    return new Inspector(patterns);
}

}  // namespace toile::studio
