#pragma once

#include "widgets/controls.h"
#include "window/workspace.h"

// The tabs of the Skin workspace's panel. Each shows and edits the editor's subject.

namespace toile::studio {

[[nodiscard]] QWidget* make_rig_page(const Studio& studio);
[[nodiscard]] QWidget* make_weights_page(const Studio& studio);
[[nodiscard]] QWidget* make_bend_page(const Studio& studio);

/// Whether there is an object, and any of its surfaces has weights.
[[nodiscard]] bool is_skinned(const Object* rigged);

/// An operation on the editor's subject.
[[nodiscard]] Call skin_call(const Editor& editor, const char* operation, Value::Record parameters = {});

/// The same with the time that is shown, if there is one.
[[nodiscard]] Call seen_call(const Editor& editor, const char* operation, Value::Record parameters);

/// A page that keeps up with a body or a character while it can be seen.
class SkinPage : public Page {
protected:
    explicit SkinPage(const Studio& studio);

    virtual void show_subject(const Object& rigged) = 0;
    void refresh();
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

    /// Runs an edit in the background, and says `done` unless the edit has something of its own to say.
    void start(const QString& title, const Call& call, const QString& done);

    /// A button with a menu of the two sides, for an operation that mirrors one onto the other.
    [[nodiscard]] QPushButton* make_mirror_button(const QString& text, const char* operation);

    Studio studio_;
    Editor& editor_;
};

}  // namespace toile::studio
