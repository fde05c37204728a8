# shellcheck shell=bash disable=SC2016

# in_browser WIDTH SCHEME SCRIPT: what the script gives in the report, as JSON in $OUT. Scheme 0 is dark, and 1 light.
in_browser() {
  sed '/<\/body>/,$d' report.html >page.html
  echo "<script>document.body.dataset.answer = btoa(encodeURIComponent(JSON.stringify($3)))</script>" >>page.html
  # A frame can be narrower than a window.
  echo "<iframe src=page.html width=$1 onload='document.title = this.contentDocument.body.dataset.answer'></iframe>" >frame.html
  timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking --no-first-run \
    --host-resolver-rules='MAP * ~NOTFOUND' --allow-file-access-from-files --user-data-dir="$SCRATCH/browser" \
    --blink-settings="preferredColorScheme=$2" --dump-dom "file://$PWD/frame.html" 2>"$ERR" >dom.html
  printf '%b' "$(sed -n 's/.*<title>\(.*\)<\/title>.*/\1/p' dom.html | base64 -d | sed 's/%/\\x/g')" >"$OUT"
}

case_report_shows_the_tuning_and_keeps_text_as_text() {
  needs chromium
  expect 2 autobuild report
  said 'run `autobuild tune` first'
  clang_wins "{compilers: [\"$GCC\", \"$CLANG\"], flags: {always: [\"-DA=<u>\"], never: [\"pgo\"]}}" <<'END'
#if defined A && !defined __clang__
puts("</script><img src=x onerror=alert(1)>@D3@");
#endif
END
  expect 0 autobuild tune --trials 6 --json
  trials=$(jq '.trials | length' "$OUT")
  pairs=$(jq .pairs "$OUT")
  expect 0 autobuild report --output report.html
  not grep -qE '<(script|link|img)[^>]*(src|href)=' report.html

  helpers='(() => { const all = (q) => [...document.querySelectorAll(q)], texts = (q) => all(q).map((e) => e.textContent);'
  looks='page: getComputedStyle(document.body).backgroundColor, fits: document.documentElement.scrollWidth <= innerWidth'
  in_browser 1200 1 "$helpers"' const before = texts("#trials td:first-child"); all("th button")[0].click(); all("th button")[0].click();
    return {before, after: texts("#trials td:first-child"), verdict: texts("h1, #interval"), runs: all("#runs circle").length,
            charts: all("svg").length, markup: all("img, u").length, reasons: texts("#trials td:last-child"),
            flags: texts("dd").join(), features: all("#features tr").length, hot: texts("#functions code"), '"$looks}})()"
  json '.verdict[0] == "2.00× faster than the project\u0027s own build" and (.verdict[1] | startswith("95% interval"))'
  json ".runs == 2 * $pairs and .charts == 3 and (.before | length) == $trials and .after == (.before | reverse)"
  json '.markup == 0 and (.flags | contains("-DA=<u>")) and .features > 20 and .hot == ["main"] and .fits'
  json 'any(.reasons[]; contains("</script><img src=x onerror=alert(1)>@D3@") and test("autobuild replay [0-9]+$"))'
  light=$(jq .page "$OUT")
  in_browser 360 0 "({$looks})"
  json ".fits and .page != $light"

  expect 0 autobuild tune --trials 0 --run './app again'
  expect 0 autobuild report --output report.html
  in_browser 800 1 "$helpers"' return {verdict: texts("h1")[0], empty: texts("#runs p, #trials p")}})()'
  json '(.verdict | startswith("Too few trials")) and .empty == ["No trial got as far as a confirmation.", "There was none."]'
}

case_report_draws_a_plans_regions() {
  needs chromium
  makefile ''
  program <<<'printf("sum 42\ncost %f\n", argv[1][0] == 97 ? atof(argv[2]) : atof(argv[3]));'
  settings '{run: "./app {v} {n} {m}", metric: {pattern: "cost ([0-9.]+)", better: "lower"}, variants: {v: ["a", "<u>b"]},
             inputs: {n: {min: 1, max: 1000, scale: "log"}, m: {min: 1, max: 1000, scale: "log"}}}'
  expect 0 autobuild plan --json
  inputs=$(jq .inputs "$OUT")
  expect 0 autobuild report --output report.html
  in_browser 1200 1 '(() => { const all = (q) => [...document.querySelectorAll(q)];
    return {colours: new Set(all(".regions rect").map((e) => e.style.fill)).size, dots: all("#regions circle").length,
            sections: all("section").map((e) => e.id), tree: all("pre")[0].textContent, markup: all("u").length}})()'
  json ".colours == 2 and .dots == $inputs and .markup == 0 and (.tree | contains(\"n / m\") and contains(\"<u>b\"))"
  json '.sections == ["regions", "crossovers", "tree"]'
}

case_report_draws_the_machine() {
  needs chromium
  mkdir -p "$XDG_DATA_HOME/autobuild/machines"
  jq '.devices[0].name = "<u>GPU"' "$SOURCE/tests/formats/1/machine.json" >"$XDG_DATA_HOME/autobuild/machines/$(autobuild doctor --json | jq -r .processor.type).json"
  expect 0 autobuild report --output report.html
  in_browser 360 1 '(() => { const all = (q) => [...document.querySelectorAll(q)];
    return {sections: all("section").map((e) => e.id), lines: all("#memory path.line").length, text: all("#costs")[0].textContent,
            fits: document.documentElement.scrollWidth <= innerWidth}})()'
  json '.sections == ["memory", "costs"] and .lines == 3 and .fits and (.text | contains("<u>GPU") and contains("node 0"))'
}
