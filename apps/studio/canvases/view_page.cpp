#include "canvases/parts.h"
#include "canvases/row_list.h"
#include "toile/core/fields.h"
#include "toile/scene/views_part.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

constexpr double seconds_between_keys = 3;

/// A row's key is its bookmark's or its key's index, plus one.
class ViewPage final : public EaselPage {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::ViewPage)

public:
    ViewPage(Easel& easel, QWidget* replay_controls) : EaselPage(easel), viewport_(easel.studio.viewport) {
        add_bookmark_actions();
        add_flight_actions();
        add_bookmarks();
        add_flight();
        add_heading(tr("Replay"));
        column().addWidget(replay_controls);
    }

private:
    [[nodiscard]] const ViewsPart& views() const {
        static const ViewsPart none;
        const Scene::Objects& objects = editor_.scene().objects();
        const auto found = std::ranges::find_if(objects, [](const auto& object) { return object->kind() == "views"; });
        return found == objects.end() ? none : *(*found)->as<ViewsPart>();
    }

    /// The chosen ones; null where there are none.
    [[nodiscard]] const Bookmark* bookmark() const {
        const std::vector<Bookmark>& all = views().bookmarks;
        return all.empty() ? nullptr : &all[std::min(bookmark_, all.size() - 1)];
    }
    [[nodiscard]] const ViewKey* key() const {
        const std::vector<ViewKey>& all = views().keys;
        return all.empty() ? nullptr : &all[std::min(key_, all.size() - 1)];
    }

    void go_to(std::size_t index) {
        bookmark_ = index;
        easel_.glide_to(bookmark()->camera);
        refresh();
    }

    /// A camera that has left the chosen bookmark goes on from it all the same.
    void step(int way) {
        const std::size_t count = views().bookmarks.size();
        go_to((std::min(bookmark_, count - 1) + count + way) % count);
        editor_.tell(Message::Level::note, to_qt(bookmark()->name));
    }

    void add_bookmark_actions() {
        QMenu* menu = easel_.add_menu(Menu::view, tr("Bookmarks"), "bookmarks_menu");
        const auto add = [&](ActionSpec spec) {
            spec.enabled = [this] { return bookmark() != nullptr; };
            easel_.studio.actions.add(menu, std::move(spec));
        };
        const auto keep = [this] {
            if (editor_.apply({"add_bookmark", Value::Record{{"camera", to_value(easel_.camera())}}})) {
                bookmark_ = views().bookmarks.size() - 1;
                refresh();
                editor_.tell(Message::Level::note, tr("Bookmarked as “%1”").arg(to_qt(bookmark()->name)));
            }
        };
        const auto renew = [this] {
            const Value::Record parameters{{"name", bookmark()->name}, {"camera", to_value(easel_.camera())}};
            editor_.apply({"add_bookmark", parameters}, tr("Update %1").arg(to_qt(bookmark()->name)));
        };
        const auto remove = [this] {
            editor_.apply({"delete_bookmark", Value::Record{{"name", bookmark()->name}}},
                          tr("Delete %1").arg(to_qt(bookmark()->name)));
        };
        easel_.studio.actions.add(
            menu,
            {.id = "add_bookmark", .text = tr("Bookmark this view"), .icon = "bookmark", .keys = "8", .run = keep});
        add({.id = "update_bookmark", .text = tr("Update the bookmark to this view"), .icon = "reset", .run = renew});
        add({.id = "delete_bookmark", .text = tr("Delete the bookmark"), .icon = "delete", .run = remove});
        add({.id = "previous_bookmark", .text = tr("Previous bookmark"), .keys = "PgUp", .run = [this] { step(-1); }});
        add({.id = "next_bookmark", .text = tr("Next bookmark"), .keys = "PgDown", .run = [this] { step(1); }});
    }

    void fly() {
        if (key() == nullptr && !editor_.apply({"fly_through"})) {
            return;
        }
        editor_.pause_wanted.send();
        viewport_.set_flies(true);
        editor_.set_time(0);
        easel_.trigger("play");
    }

    void add_flight_actions() {
        QMenu* menu = easel_.add_menu(Menu::play, tr("Fly-through"), "flight_menu");
        Actions& actions = easel_.studio.actions;
        const auto has_route = [this] { return views().bookmarks.size() > 1; };
        const auto append = [this] {
            const std::vector<ViewKey>& keys = views().keys;
            const double time = keys.empty() ? 0 : keys.back().time + keys.back().hold + seconds_between_keys;
            key_ = keys.size();
            editor_.apply({"key_view", Value::Record{{"bookmark", bookmark()->name}, {"time", time}}});
        };
        actions.add(menu, {.id = "fly",
                           .text = tr("Play the fly-through"),
                           .icon = "fly",
                           .keys = "Shift+B",
                           .run = [this] { fly(); },
                           .enabled = [=, this] { return has_route() || views().keys.size() > 1; }});
        actions.add(menu, {.id = "key_view",
                           .text = tr("Add the bookmark to the fly-through"),
                           .icon = "add_key",
                           .run = append,
                           .enabled = [this] { return bookmark() != nullptr; }});
        actions.add(menu, {.id = "key_all_views",
                           .text = tr("Fly through all bookmarks in order"),
                           .icon = "route",
                           .run = [this] { editor_.apply({"fly_through"}); },
                           .enabled = has_route});
        actions.add(menu, {.id = "unkey_view",
                           .text = tr("Take the stop out of the fly-through"),
                           .icon = "delete",
                           .run = [this] { editor_.apply({"unkey_view", Value::Record{{"time", key()->time}}}); },
                           .enabled = [this] { return key() != nullptr; }});
        actions.add(menu, {.id = "follow_flight",
                           .text = tr("The camera follows the timeline"),
                           .icon = "views",
                           .run = [this] { viewport_.set_flies(!viewport_.flies()); },
                           .checked = [this] { return viewport_.flies(); }});
    }

    void add_bar(const QString& heading, std::initializer_list<const char*> ids) {
        column().addWidget(make_row({make_label(heading, "heading"), nullptr, make_action_row(easel_, ids)}));
    }

    void add_bookmarks() {
        add_bar(tr("Bookmarks"), {"add_bookmark", "update_bookmark", "delete_bookmark"});
        bookmarks_->on_choose = [this](const std::vector<RowList::Key>& keys) { go_to(keys.back() - 1); };
        bookmarks_->on_delete = [this] { easel_.trigger("delete_bookmark"); };
        bookmarks_->on_rename = [this](RowList::Key row, const std::string& to) {
            const std::string name = views().bookmarks[row - 1].name;
            editor_.apply({"rename_bookmark", Value::Record{{"name", name}, {"to", to}}},
                          tr("Rename %1").arg(to_qt(name)));
        };
        column().addWidget(bookmarks_);
    }

    void retime(const ViewKey& changed) {
        Call call{"key_view", to_value(changed)};
        call.parameters["from"] = key()->time;
        if (editor_.apply(call, tr("Change the fly-through"))) {
            const std::vector<ViewKey>& keys = views().keys;
            key_ = std::ranges::lower_bound(keys, changed.time, {}, &ViewKey::time) - keys.begin();
        }
        refresh();
    }

    void add_flight() {
        column().addSpacing(4);
        add_bar(tr("Fly-through"), {"key_view", "key_all_views", "unkey_view", "follow_flight", "fly"});
        keys_->on_delete = [this] { easel_.trigger("unkey_view"); };
        keys_->on_choose = [this](const std::vector<RowList::Key>& keys) {
            key_ = keys.back() - 1;
            easel_.glide_to(*views().camera_at(key()->time));
            refresh();
        };
        const auto make_field = [this](const QString& label, double ViewKey::* member) {
            auto* field = new TypedField(editor_, label, Quantity::time, [this, member](std::optional<double> value) {
                if (key() != nullptr) {
                    ViewKey changed = *key();
                    changed.*member = value.value_or(0);
                    retime(changed);
                }
            });
            field->setFixedWidth(68);
            return with_tip(field, label);
        };
        time_ = make_field(tr("When it arrives"), &ViewKey::time);
        hold_ = make_field(tr("How long it rests"), &ViewKey::hold);
        timing_ = make_row({make_label(tr("Arrives")), time_, nullptr, make_label(tr("Rests")), hold_});
        column().addWidget(keys_);
        column().addWidget(timing_);
    }

    void refresh() override {
        const ViewsPart& part = views();
        const auto next_key = [](const auto& rows) { return static_cast<RowList::Key>(rows.size() + 1); };
        const auto show = [](RowList& list, const std::vector<RowList::Row>& rows, std::size_t chosen) {
            list.show_rows(rows);
            list.show_chosen(std::array{static_cast<RowList::Key>(std::min(chosen + 1, rows.size()))});
        };
        std::vector<RowList::Row> rows;
        rows.reserve(part.bookmarks.size());
        for (const Bookmark& each : part.bookmarks) {
            rows.push_back({.key = next_key(rows), .name = to_qt(each.name), .icon = "bookmark"});
        }
        show(*bookmarks_, rows, bookmark_);
        rows.clear();
        for (const ViewKey& each : part.keys) {
            const QString when = (each.hold > 0 ? tr("%L1 – %L2 s").arg(each.time, 0, 'f', 1) : tr("%L1 s"))
                                     .arg(each.time + each.hold, 0, 'f', 1);
            rows.push_back({.key = next_key(rows), .name = to_qt(each.bookmark), .icon = "key", .detail = when});
        }
        show(*keys_, rows, key_);
        timing_->setVisible(key() != nullptr);
        if (key() != nullptr) {
            time_->show_value(key()->time);
            hold_->show_value(key()->hold);
        }
    }

    Viewport& viewport_;
    RowList* bookmarks_ = new RowList(tr("Bookmark list"), 2, 5, tr("Press 8 to keep the view that you have now."));
    RowList* keys_ = new RowList(tr("Stops"), 2, 5, tr("Add bookmarks here, and the camera flies through them."));
    TypedField* time_ = nullptr;
    TypedField* hold_ = nullptr;
    QWidget* timing_ = nullptr;
    std::size_t bookmark_ = 0;
    std::size_t key_ = 0;
};

}  // namespace

QWidget* make_view_page(Easel& easel, QWidget* replay_controls) {
    return new ViewPage(easel, replay_controls);
}

}  // namespace toile::studio
