#pragma once

#include "window/workspace.h"

namespace toile::studio {

class Desk;

/// The half of the Sketch workspace that edits strokes, canvases, layers and views.
struct CanvasEditing {
    struct Tab {
        QString title;
        QWidget* page = nullptr;  ///< it scrolls by itself, and the caller takes it over
    };

    std::vector<Workspace::ToolEntry> tools;     ///< Select, Canvas and Pull, which go after the drawing tools
    std::vector<std::unique_ptr<Layer>> layers;  ///< they must live as long as the tools and the pages
    std::vector<Tab> tabs;                       ///< Canvases, Layers and Views
};

/// Adds its actions to the menus too.
[[nodiscard]] CanvasEditing make_canvas_editing(const Studio& studio, Desk& desk);

}  // namespace toile::studio
