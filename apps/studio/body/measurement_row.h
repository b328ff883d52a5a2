#pragma once

#include "toile/scene/scene.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {

/// One measurement of the current body: its field, its lock, and what the body has if it was missed.
class MeasurementRow final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::MeasurementRow)

public:
    /// `on_attention` is called as the pointer or the focus comes and goes.
    MeasurementRow(Editor& editor, std::string name, const std::function<void()>& on_attention);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] AmountField& field() const { return *field_; }
    [[nodiscard]] bool is_set() const { return set_; }

    /// Gives the row a button that unfolds those of the left and right side. They stay out while either is set.
    void add_sides(MeasurementRow* left, MeasurementRow* right);

    void show_body(const Object& body);

protected:
    bool event(QEvent* event) override;

private:
    void unlock();
    void show_sides();

    Editor& editor_;
    std::string name_;
    QHBoxLayout* row_;
    AmountField* field_;
    QToolButton* lock_;
    QLabel* missed_;
    QToolButton* unfold_ = nullptr;
    std::vector<MeasurementRow*> sides_;
    bool set_ = false;
    double value_ = 0;
};

}  // namespace toile::studio
