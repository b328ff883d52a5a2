#pragma once

#include <QTimer>
#include <QVariantMap>
#include <span>
#include <vector>

namespace toile::studio {

/// Settings that change at every step of a drag. QSettings waits for the disk each time, so they are written later.
class Memory {
public:
    Memory();
    ~Memory() { write(); }

    /// An invalid value removes the key.
    void set(const QString& key, const QVariant& value);
    [[nodiscard]] QVariant get(const QString& key, const QVariant& usual = {}) const;

private:
    void write();

    QVariantMap unwritten_;
    QTimer writing_;
};

/// Numbers as a setting, and back. Text that holds anything but finite numbers gives none.
[[nodiscard]] QString text_of_numbers(std::span<const float> numbers);
[[nodiscard]] std::vector<float> numbers_of_text(const QString& text);

}  // namespace toile::studio
