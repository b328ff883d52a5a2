#include "pattern/table_canvas.h"

// What TableCanvas does with the keys. One that has no meaning here is left to the window.

namespace toile::studio {

std::function<void()> TableCanvas::typing_meaning_of(const QKeyEvent& event) {
    const QString text = event.text();
    const bool printable = !text.isEmpty() && text[0].isPrint() && !event.modifiers().testFlag(Qt::ControlModifier);
    const bool starts = printable && (text[0].isDigit() || QStringLiteral(".,-").contains(text[0]));
    if (offer_.typable > 0 && printable && (starts || typing())) {
        return [this, text] { typed_.at(field_) = (typed_.at(field_) + text).left(20); };
    }
    if (event.key() == Qt::Key_Tab && offer_.typable > 1) {
        return [this] { field_ = 1 - field_; };
    }
    if (event.key() == Qt::Key_Backspace && typing()) {
        return [this] {
            field_ = typed_.at(field_).isEmpty() ? 0 : field_;
            typed_.at(field_).chop(1);
        };
    }
    return nullptr;
}

std::function<void()> TableCanvas::meaning_of(const QKeyEvent& event) {
    if (auto meaning = typing_meaning_of(event)) {
        return meaning;
    }
    const int key = event.key();
    if (key == Qt::Key_Escape) {
        return [this] { escape(); };
    }
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        return [this] { enter(); };
    }
    if (stroke_) {
        return nullptr;
    }
    const bool erases = key == Qt::Key_Backspace || key == Qt::Key_Delete;
    if (tool_->busy() && (erases || event.matches(QKeySequence::Undo))) {
        return [this] { tool_->step_back(); };
    }
    if (erases) {
        return [this] { make(deletion_of(patterns_.table(), patterns_.selection())); };
    }
    const QKeySequence keys(event.keyCombination());
    if (keys == QKeySequence("F") || keys == QKeySequence("Home")) {
        return [this, key] { key == Qt::Key_F ? frame_selection() : frame_all(); };
    }
    if (const auto bound = keys_of_tools_.find(keys); bound != keys_of_tools_.end()) {
        return [this, kind = bound->second] { set_tool(kind); };
    }
    return nullptr;
}

void TableCanvas::enter() {
    for (const int field : {0, 1}) {
        const Quantity quantity =
            field < std::ssize(offer_.readings) ? offer_.readings[field].quantity : Quantity::length;
        if (!typed_.at(field).isEmpty() &&
            !editor_.attempt([&] { std::ignore = editor_.preferences.parse(typed_.at(field), quantity); })) {
            return;
        }
    }
    if (stroke_ && stroke_->use == Stroke::Use::tool) {
        stroke_->use = Stroke::Use::none;
        make(tool_->drop(pointer()));
    } else if (!stroke_) {
        make(typing() ? tool_->accept(pointer()) : tool_->choose(0));
    }
}

void TableCanvas::escape() {
    if (typing()) {
        typed_ = {};
        field_ = 0;
    } else if (tool_->busy() || stroke_) {
        reset_tool();
    } else if (kind_ != TableToolKind::select) {
        set_tool(TableToolKind::select);
    } else {
        patterns_.select({});
    }
}

}  // namespace toile::studio
