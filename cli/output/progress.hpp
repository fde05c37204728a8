#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "tuner/trials/trial.hpp"

namespace autobuild {

// Shows progress on standard error as plain lines. On a terminal, a status line below them stays up to date.
class Progress : public TrialObserver {
 public:
  explicit Progress(std::optional<Seconds> budget = std::nullopt);
  ~Progress() override;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void activity(const std::string& text) override;
  void step(const std::string& name, const std::string& result) override;
  void note(const std::string& text) override;
  void trial(const Trial& trial) override;
  void leader(const Trial* trial) override;

 private:
  std::string clock() const;
  std::string status() const;

  std::optional<Seconds> budget_;
  Seconds started_ = now();
  bool live_;
  std::string activity_;
  int trials_ = 0;
  std::optional<double> best_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::jthread ticker_;
};

}  // namespace autobuild
