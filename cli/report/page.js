// Fills the report's sections from the record of one tuning.

const {project, summary, result, meanings, plan, machine} = JSON.parse(d3.select('#data').text());

// Draws into a section, or says why it is empty.
function show(id, items, otherwise, draw) {
  const section = d3.select(`#${id}`);
  if (items.length > 0) return draw(section, items);
  section.selectAll('p').remove();
  section.append('p').text(otherwise);
}

function describe({toolchain, options = {}, files = {}}) {
  const words = (choices) => Object.entries(choices).map(
      ([name, value]) => name === 'level' || value.startsWith('-') ? value :
          value === 'on'                                           ? name :
                                                                     `${name}=${value}`);
  const own = Object.entries(files).map(([file, choices]) => `[${file}: ${words(choices).join(' ')}]`);
  return [toolchain, ...words(options), ...own].join(' ');
}

function showVerdict() {
  const [, verdict, interval] = summary.headline.match(/^(.*?)(?: \((95% interval .*)\)\.)?$/);
  document.title = `${project}: autobuild report`;
  d3.select('#project').text(`${project}, on ${result.processor.model_name} (${result.processor.type})`);
  d3.select('#verdict').text(verdict);
  d3.select('#interval').text(interval || '');
  const list = d3.select('#summary').append('dl');
  for (const {label, lines} of [...summary.sections, {label: 'Next', lines: [summary.next]}]) {
    if (label === 'Worth' || label === 'Functions') continue;
    list.append('dt').text(label);
    list.append('dd').text(lines.join('\n'));
  }
}

function showCharts() {
  const {unit, baseline, finalist} = result.confirmation;
  const groups = [
    {name: 'Baseline', kind: 'plain', values: baseline},
    {name: result.winner ? 'Winner' : 'Finalist', kind: 'tuned', values: finalist},
  ];
  show(
      'runs', baseline.length > 0 ? groups : [], 'No trial got as far as a confirmation.',
      (section) => drawRuns(section, groups, unit === 'seconds'));
  const timed = result.trials.filter((trial) => trial.status === 'ok' && trial.speedup !== null);
  // Those of an earlier, interrupted tuning count as known from the start.
  const dated = timed.map((trial) => trial.number > result.resumed ? trial : {...trial, at_seconds: 0});
  show(
      'progress', dated, 'No trial was timed.',
      (section) => drawProgress(section, dated, result.finalist, result.seconds.total));
  const proposed = timed.filter((trial) => trial.number !== result.lock.trial);
  show(
      'predicted', proposed, 'No proposal was timed.',
      (section) => drawPredictions(section, proposed, result.finalist));
}

function showProfile() {
  const worths = result.worth.map(({flags, file, factor, estimate = null}) => {
    const worth = factor ?? estimate;
    const figure = worth === null ? 'not measured' : `${factor === null ? 'about ' : ''}${times(worth)}`;
    return {label: flags, note: file, size: worth === null ? null : Math.log(worth), figure};
  });
  show('worth', worths, 'There is no winner.', drawBars);
  const functions = result.profile.functions.filter(({share}) => share >= 0.005)
                        .map(
                            ({name, file, share}) =>
                                ({label: name, note: file, size: share, figure: d3.format('.0%')(share)}));
  show(
      'functions', functions,
      `No function was counted: ${result.counters.missing.llvm || 'the run is too short'}.`, drawBars);

  const section = d3.select('#features');
  section.append('p').text(`From ${result.counters.sources.join(', ')}.`);
  const body =
      section.append('div').attr('class', 'scroll').attr('tabindex', 0).append('table').append('tbody');
  for (const [name, value] of Object.entries(result.profile.features)) {
    const row = body.append('tr');
    row.append('td').text(meanings[name] || '').append('code').attr('class', 'plain').text(name);
    row.append('td').attr('class', 'figure').text(d3.format('.3~g')(value));
  }
}

function showChanges(section, changes) {
  const table = section.append('div').attr('class', 'scroll').attr('tabindex', 0).append('table');
  table.append('thead')
      .append('tr')
      .selectAll('th')
      .data(['Function', 'Before', 'After', 'What changed'])
      .join('th')
      .classed('figure', (name) => name === 'Before' || name === 'After')
      .text(String);
  const rows = table.append('tbody').selectAll('tr').data(changes).join('tr');
  rows.append('td').append('code').text(({name}) => name);
  for (const key of ['seconds_before', 'seconds_after'])
    rows.append('td')
        .attr('class', 'figure')
        .text((row) => row[key] > 0 ? `${d3.format('.3~g')(row[key])} s` : 'none');
  rows.append('td').text(({reasons}) => reasons.join('; '));
}

function showTrials(section, trials) {
  const isRejected = (trial) => !['ok', 'duplicate'].includes(trial.status) && !trial.slower_than;
  const columns = [
    {name: 'Trial', key: (trial) => trial.number, figure: String},
    {name: 'Configuration', key: (trial) => describe(trial.configuration)},
    {name: 'Status', key: (trial) => trial.slower_than ? 'too slow' : trial.status},
    {name: 'Speed-up', key: (trial) => trial.speedup, figure: times},
    {
      name: 'Predicted',
      key: (trial) => trial.number === result.lock.trial ? null : trial.predicted,
      figure: times
    },
    {name: 'Runs', key: (trial) => trial.runs, figure: String},
    {name: 'Reason', key: (trial) => trial.reason || ''},
  ];
  const table = section.append('div').attr('class', 'scroll').attr('tabindex', 0).append('table');
  const headings = table.append('thead').append('tr').selectAll('th').data(columns).join('th');
  const rows = table.append('tbody').selectAll('tr').data(trials).join('tr');
  rows.classed('finalist', (trial) => trial.number === result.finalist).classed('rejected', isRejected);
  for (const {key, figure} of columns) {
    rows.append('td')
        .classed('figure', Boolean(figure))
        .text((trial) => key(trial) === null ? '' : (figure || String)(key(trial)));
  }
  rows.filter(isRejected).select('td:last-child').append('code').text((trial) => trial.reproduce);

  let order = {};
  headings.classed('figure', ({figure}) => Boolean(figure))
      .append('button')
      .text(({name}) => name)
      .on('click', (column) => {
        order = {
          column,
          way: order.column === column && order.way === 'ascending' ? 'descending' : 'ascending'
        };
        headings.attr('aria-sort', (each) => each === column ? order.way : null);
        const {key} = column;
        rows.sort(
            (a, b) => (key(a) === null) - (key(b) === null) || d3[order.way](key(a), key(b)) ||
                a.number - b.number);
      });
}

if (!result) d3.selectAll('section:not(.plan):not(.machine)').remove();
if (!plan) d3.selectAll('section.plan').remove();
if (!machine) d3.selectAll('section.machine').remove();
if (machine) {
  d3.select('#project').text(`${machine.processor.model_name} (${machine.processor.type})`);
  d3.select('#verdict').text('What things cost on this machine');
  showMachine(machine);
}
if (plan) showPlan(plan, project);
if (result) {
  showVerdict();
  showProfile();
  show(
      'changes', result.functions || [], 'This needs a winner, and a run that is long enough to sample.',
      showChanges);
  show('trials', result.trials, 'There was none.', showTrials);
  showCharts();
  window.addEventListener('resize', showCharts);
}
