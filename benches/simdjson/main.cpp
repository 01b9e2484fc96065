// The verdict written by hand on simdjson's On-Demand API, as a contestant for benches/compare.
//
// It speaks as benches/go does. A request with a document sets the case and gets its verdict. An
// empty one gets the nanoseconds for each verdict in one round.
#include <chrono>
#include <iostream>
#include <string>
#include <string_view>

#include <simdjson.h>

namespace {

namespace ondemand = simdjson::ondemand;

struct Verdict {
  std::string_view state = "Running";
  std::string_view reason;
  std::string_view message;
};

// The parser's buffers and the padding that it needs are made once, outside the timing.
struct Case {
  ondemand::parser parser;
  simdjson::padded_string json;
  // The type of the condition that means success; empty if `status.phase` decides.
  std::string success_type;
};

Verdict by_conditions(ondemand::object status, std::string_view success_type) {
  Verdict verdict;
  for (ondemand::object condition : status["conditions"]) {
    std::string_view type, holds, reason, message;
    for (ondemand::field field : condition) {
      const auto key = field.key();
      if (key == "type") {
        type = field.value();
      } else if (key == "status") {
        holds = field.value();
      } else if (key == "reason") {
        reason = field.value();
      } else if (key == "message") {
        message = field.value();
      }
    }
    if (holds == "True" && type == "Failed") {
      return {"Failed", reason, message};
    }
    if (holds == "True" && type == success_type) {
      verdict = {"Succeeded", reason, message};
    }
  }
  return verdict;
}

Verdict by_phase(ondemand::object status) {
  std::string_view phase, reason, message;
  for (ondemand::field field : status) {
    const auto key = field.key();
    if (key == "phase") {
      phase = field.value();
    } else if (key == "reason") {
      reason = field.value();
    } else if (key == "message") {
      message = field.value();
    }
  }
  if (phase == "Failed" || phase == "Succeeded") {
    return {phase, reason, message};
  }
  return {};
}

Verdict verdict_of(Case &current) {
  ondemand::document document = current.parser.iterate(current.json);
  const ondemand::object status = document["status"];
  return current.success_type.empty() ? by_phase(status) : by_conditions(status, current.success_type);
}

double nanoseconds_in_one_round(Case &current) {
  using Clock = std::chrono::steady_clock;
  // Reading the clock after each verdict would count against the small documents.
  constexpr int batch = 8;
  const auto started = Clock::now();
  int runs = 0;
  for (; Clock::now() - started < std::chrono::microseconds(500); runs += batch) {
    for (int run = 0; run < batch; run++) {
      const Verdict verdict = verdict_of(current);
      // Keeps the compiler from dropping the work.
      asm volatile("" : : "r"(&verdict) : "memory");
    }
  }
  return std::chrono::duration<double, std::nano>(Clock::now() - started).count() / runs;
}

} // namespace

int main() try {
  std::cerr << "simdjson " << simdjson::SIMDJSON_VERSION_MAJOR << '.' << simdjson::SIMDJSON_VERSION_MINOR
            << " runs its `" << simdjson::get_active_implementation()->name() << "` kernel\n";
  simdjson::dom::parser requests;
  Case current;
  for (std::string line; std::getline(std::cin, line);) {
    const simdjson::dom::element request = requests.parse(line);
    std::string_view json;
    if (request["json"].get(json) != simdjson::SUCCESS) {
      std::cout << nanoseconds_in_one_round(current) << '\n';
      continue;
    }
    current.json = simdjson::padded_string(json);
    current.success_type = std::string_view(request["successType"]);
    const Verdict verdict = verdict_of(current);
    std::cout << verdict.state << '|' << verdict.reason << '|' << verdict.message << '\n';
  }
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
