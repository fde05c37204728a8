# Each of these takes the list of all programs' results.

def geometric_mean: map(log) | add / length | exp;
def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def times: . * 100 | round | "\(. / 100 | floor).\(. % 100 + 100 | tostring | .[1:])×";
def methods: map(.methods | keys[]) | unique;
def having($method): map(select(.methods[$method]));

# [share of the budget, speed-up], over the programs that the method ran on.
def curve($method):
  having($method) | map(.methods[$method].curve) | transpose | map([.[0][0], (map(.[1]) | geometric_mean)]);

def table:
  methods as $methods
  | (curve("random") | last[1]) as $random
  | (["program"] + $methods + ["trials", "tune's winner"] | join("\t")),
    (.[] | [.program, (.methods[$methods[]] | if . then .speedup | times else "" end),
            (.methods.tune | .trials, .winner // "no gain")] | map(tostring) | join("\t")),
    "",
    ($methods[] as $method | having($method)
      | "\($method): \(map(.methods[$method].speedup) | geometric_mean | times) over the baseline on \(length) programs"
        + if $method == "tune" then ""
          else "; tune is \(map(.methods.tune.speedup / .methods[$method].speedup) | geometric_mean | times) that,"
            + " or \(map(.methods.tune.speedup / ([.methods[$method].speedup, 1] | max)) | geometric_mean | times)"
            + " if its losses count as 1" end),
    "share of the budget in which tune reaches random search's result: \(curve("tune") | map(select(.[1] >= $random))[0][0] // "over 1")",
    "programs that tune made slower (95% interval below 1): \(map(select(.methods.tune.high < 1)) | length)",
    "winners of tune with wrong output: \(map(select(.methods.tune.verified | not)) | length)",
    "flags in the median winner: \(map(.methods.tune.flags | select(. > 0)) | if length > 0 then median else "none" end)";

def curves:
  methods as $methods
  | (["share"] + $methods | @tsv),
    ([0] + ($methods | map(1)) | @tsv),
    ([$methods[] as $method | curve($method)] | transpose[] | [.[0][0]] + map(.[1]) | @tsv);

# For the results of `compare.sh --real`.
def real_table:
  def interval: "\(.estimate | times) (\(.low | times) to \(.high | times))";
  def seconds: "\(. * 10 | round / 10) s";
  map(select(.tune.winner)) as $won
  | (["program", "build", "run", "trials", "best recipe", "tune", "tune over it", "claimed", "tune's winner"] | join("\t")),
    (.[] | [.program, (.build_seconds, .run_seconds | seconds), .tune.trials, (.recipe.speedup.estimate, .tune.speedup.estimate | times),
            (.tune.over_recipe, .tune.claimed | interval), .tune.winner // "no gain"] | map(tostring) | join("\t")),
    "",
    "tune over the best recipe: \(map(.tune.over_recipe.estimate) | geometric_mean | times) on \(length) programs",
    "programs on which it is behind beyond the interval: \(map(select(.tune.over_recipe.high < 1)) | length)",
    "trials in the median tuning: \(map(.tune.trials) | median)",
    "most time over the budget: \(map(.tune.seconds / .budget) | max | times)",
    "claims whose interval holds the retimed gain: \($won | map(select(.tune | .claimed.low <= .speedup.estimate and .speedup.estimate <= .claimed.high)) | length) of \($won | length)";
