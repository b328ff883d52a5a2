#pragma once

#include "editor/actions.h"
#include "viewport/view_input.h"

namespace toile::studio {

class DocumentFile;

/// What the window lends to its parts.
struct Studio {
    Editor& editor;
    Actions& actions;
    Viewport& viewport;
    ViewInput& input;
    DocumentFile& document;
};

/// A choice of tools, panels and overlays. It owns no data.
struct Workspace {
    struct ToolEntry {
        ActionSpec action;           ///< the window fills in what it does
        std::unique_ptr<Tool> tool;  ///< null for a tool that all workspaces share, of which the id is enough
    };

    const char* id = "";  ///< of the action that enters it
    QString name;
    const char* kind = "";  ///< a document whose cloth, or else its subject, is of this kind opens in it
    std::vector<std::unique_ptr<Layer>> layers;
    std::vector<ToolEntry> tools;    ///< the first is the one that it starts with
    QWidget* beside = nullptr;       ///< goes at the viewport's left, and hides itself while it has nothing to show
    QWidget* second_view = nullptr;  ///< goes at the right of the viewport and its bar, in this workspace alone
    std::function<bool()> has_second_view;
    QWidget* below = nullptr;    ///< goes under the timeline, in this workspace alone
    QWidget* panel = nullptr;    ///< the window takes it over
    QList<QAction*> actions;     ///< that are in the menus, and have their keys, in this workspace alone
    bool lists_objects = false;  ///< whether its panel does, so that the outliner gives up its room
    /// Called as it is entered and left.
    std::function<void(bool open)> on_open;
    /// Whether it takes a file that was dropped on the window while it is open.
    std::function<bool(const QString& file)> takes_file;
};

}  // namespace toile::studio
