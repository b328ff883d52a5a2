#include "sketch/memory.h"

#include <QSettings>
#include <cmath>

namespace toile::studio {

Memory::Memory() {
    writing_.setSingleShot(true);
    writing_.setInterval(3000);
    QObject::connect(&writing_, &QTimer::timeout, [this] { write(); });
}

void Memory::set(const QString& key, const QVariant& value) {
    unwritten_[key] = value;
    writing_.start();
}

QVariant Memory::get(const QString& key, const QVariant& usual) const {
    return unwritten_.contains(key) ? unwritten_[key] : QSettings().value(key, usual);
}

void Memory::write() {
    QSettings settings;
    for (const auto& [key, value] : unwritten_.asKeyValueRange()) {
        value.isValid() ? settings.setValue(key, value) : settings.remove(key);
    }
    unwritten_.clear();
}

QString text_of_numbers(std::span<const float> numbers) {
    QStringList words;
    for (const float number : numbers) {
        words.append(QString::number(number, 'g', 9));
    }
    return words.join(' ');
}

std::vector<float> numbers_of_text(const QString& text) {
    std::vector<float> numbers;
    for (const QString& word : text.split(' ')) {
        bool read = false;
        if (!std::isfinite(numbers.emplace_back(word.toFloat(&read))) || !read) {
            return {};
        }
    }
    return numbers;
}

}  // namespace toile::studio
