#pragma once

#include <QOpenGLWidget>
#include <QTimer>

#include "editor/editor.h"
#include "toile/view/renderer.h"
#include "viewport/tool.h"

namespace toile::studio {

/// Shows the editor's frame through one camera, or three side by side. ViewInput gives it its mouse and keys.
class Viewport final : public QOpenGLWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Viewport)

public:
    explicit Viewport(Editor& editor);
    ~Viewport() override;

    [[nodiscard]] int pane_count() const { return split_ ? 3 : 1; }
    [[nodiscard]] QRect pane_rect(int pane) const;
    [[nodiscard]] int pane_at(const QPointF& position) const;
    /// In the widget's own pixels, whatever the screen's density.
    [[nodiscard]] View view(int pane = 0) const;
    /// A sample at a position in the widget, seen through one pane.
    [[nodiscard]] Pointer pointer_at(const QPointF& position, int pane) const;
    void set_camera(int pane, const Camera& camera);
    /// Whether the first camera goes to Frame::camera whenever the time changes.
    [[nodiscard]] bool flies() const { return flies_; }
    void set_flies(bool flies);

    /// These act on the first pane. The others look from the front and from the side.
    void look_from(Viewpoint viewpoint);
    void set_orthographic(bool orthographic);

    void frame_all();
    void frame_selection();

    [[nodiscard]] bool split() const { return split_; }
    void set_split(bool split);
    [[nodiscard]] Shading shading() const { return shading_; }
    void set_shading(Shading shading);

    /// Drawn in this order. They are not taken over.
    void set_layers(const QList<Layer*>& layers);
    [[nodiscard]] const QList<QPointer<Layer>>& layers() const { return layers_; }
    /// Asks for a new picture, and for the marks over it.
    void redraw();
    /// The same for one of many in a row, which a software renderer draws roughly.
    void redraw_moving();
    void repaint_marks() { marks_->update(); }
    /// Shows a stroke that is under the pen over the picture as it is; call it again when the stroke has grown.
    /// The stroke must live until `drop_wet`. `covered_by` counts the canvas's shown layers that lie over it.
    void show_wet(const sketch::WetStroke& stroke, ObjectId canvas, int covered_by, const View& view);
    void drop_wet();

    /// The sRGB colour that the picture has at a place in one of its views.
    [[nodiscard]] std::optional<Vec3> colour_at(const Pointer& pointer);

    /// How many pictures of the scene have been drawn, how many with a wet stroke, and how many roughly.
    [[nodiscard]] int draw_count() const { return draw_count_; }
    [[nodiscard]] int wet_count() const { return wet_count_; }
    [[nodiscard]] int draft_count() const { return draft_count_; }
    /// Null until the first picture.
    [[nodiscard]] const Renderer* renderer() const { return renderer_.get(); }

    /// Says what an empty scene is for, in place of the usual advice.
    void set_empty_advice(const QString& advice);

protected:
    void initializeGL() override;
    void paintGL() override;
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Wet {
        const sketch::WetStroke* stroke = nullptr;
        ObjectId canvas = 0;
        int covered_by = 0;
        int pane = 0;
    };

    void release_renderer();
    [[nodiscard]] int pane_of(const View& view) const;
    [[nodiscard]] RenderTarget target_of(int pane) const;
    [[nodiscard]] Frame shown_frame();
    void draw_scene();
    void draw_wet();
    void on_edit();
    void fly();
    void paint_marks();
    [[nodiscard]] ViewSettings view_settings();
    void frame_box(const Box& box);
    /// Whether a body has grown out of the top of a picture that the user has left to the viewport.
    [[nodiscard]] bool outgrown();
    void follow_subject();
    void show_glimpse();

    Editor& editor_;
    QWidget* marks_;
    QList<QPointer<Layer>> layers_;
    std::unique_ptr<Renderer> renderer_;
    QMetaObject::Connection context_watch_;
    QString failure_;

    std::array<Camera, 3> cameras_;
    bool split_ = false;
    bool shows_all_ = true;  ///< whether the user has left the cameras as `frame_all` put them
    Shading shading_ = Shading::solid;
    std::size_t subject_count_ = 0;
    std::pair<ObjectId, std::shared_ptr<const Skeleton>> followed_;  ///< the skeleton only of a character
    Vec3 followed_at_ = Vec3::Zero();
    Vec3 slack_ = Vec3::Zero();  ///< how far the followed body is from where the cameras have it

    std::shared_ptr<const Frame> glimpse_;
    QTimer glimpsed_;  ///< runs until the next may be drawn

    bool moving_ = false;
    QTimer settling_;
    bool flies_ = true;
    std::optional<Wet> wet_;
    bool kept_ = false;  ///< whether the pictures that the renderer keeps are still right
    std::vector<PlacedCanvas> drawn_canvases_;
    QString empty_advice_;
    int draw_count_ = 0;
    int wet_count_ = 0;
    int draft_count_ = 0;
};

}  // namespace toile::studio
