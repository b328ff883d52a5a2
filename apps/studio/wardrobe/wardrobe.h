#pragma once

#include "toile/garment/fit.h"
#include "window/workspace.h"

namespace toile::studio {

/// The ways to a new garment, which it adds to the menus. As a layer it paints garments with a map of their fit.
class Wardrobe final : public Layer {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Wardrobe)

public:
    explicit Wardrobe(const Studio& studio);

    /// One for each garment that comes with Toile.
    [[nodiscard]] const QList<QAction*>& stock_actions() const { return stock_; }
    /// From a file, from nothing, and from a mesh.
    [[nodiscard]] const QList<QAction*>& other_actions() const { return others_; }

    [[nodiscard]] std::optional<FitMap> map() const { return map_; }
    void show_map(std::optional<FitMap> map);

    void restyle(std::vector<Drawable>& drawables) override;
    void paint(QPainter& painter, const View& view) override;

    Signal<> map_changed;

private:
    /// Each takes the parameters of `dress`. A scene with no body is given one first.
    void dress(const QString& title, Value::Record garment);
    void add_unsewn(Value::Record garment, const QString& step);
    void dress_from_file();
    [[nodiscard]] ObjectId wearer();
    void present(const Report& report);

    Studio studio_;
    Editor& editor_;
    QList<QAction*> stock_;
    QList<QAction*> others_;
    std::optional<FitMap> map_;
    std::optional<std::vector<Drawable>> painted_;  ///< the garments, until the scene, the time or the map changes
};

}  // namespace toile::studio
