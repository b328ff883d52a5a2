#pragma once

#include <atomic>
#include <exception>
#include <memory>

namespace toile {

/// Thrown inside a job that was cancelled.
class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

/// How far a job is, and whether it should stop. Copies and parts all stand for the same job, on any thread.
class Progress {
public:
    /// The next `share` (0 to 1) of this stretch of the job, as a stretch of its own.
    [[nodiscard]] Progress part(double share);

    /// Says how much of this stretch is done (0 to 1). Throws Cancelled once the job is cancelled.
    void report(double done) const;

    /// Throws Cancelled once the job is cancelled.
    void check() const;

    /// Safe in a signal handler.
    void cancel() const { job_->cancelled = true; }
    [[nodiscard]] bool cancelled() const { return job_->cancelled; }

    /// How much of the whole job is done.
    [[nodiscard]] double fraction() const { return job_->fraction; }

private:
    struct Job {
        std::atomic<double> fraction{0};
        std::atomic<bool> cancelled{false};
    };

    std::shared_ptr<Job> job_ = std::make_shared<Job>();
    double start_ = 0;
    double length_ = 1;
    double given_out_ = 0;
};

}  // namespace toile
