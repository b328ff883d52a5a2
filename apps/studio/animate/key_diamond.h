#pragma once

#include <QToolButton>

#include "editor/editor.h"

namespace toile::studio {

/// Shows whether a property has keys, and one at the editor's frame. A click sets that key, or removes it.
class KeyDiamond final : public QToolButton {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::KeyDiamond)

public:
    KeyDiamond(Editor& editor, std::string path, QString label);

    void show_keys(const Object& object);
    [[nodiscard]] QSize sizeHint() const override { return {20, 20}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Editor& editor_;
    std::string path_;
    QString label_;
    ObjectId object_ = 0;
    bool has_keys_ = false;
};

/// The time of the frame that is shown, at which a key is set.
[[nodiscard]] double keying_time(const Editor& editor);

}  // namespace toile::studio
