#pragma once

#include <QWidget>

#include "toile/garment/page.h"

namespace toile::studio {

/// Printed sheets, reduced to fit. A click shows them large.
class PrintPreview final : public QWidget {
public:
    void show_sheets(std::vector<PrintPage> sheets);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    std::vector<PrintPage> sheets_;
};

}  // namespace toile::studio
