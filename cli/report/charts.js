// The report's charts. Text reaches the page only through d3's text(), which never reads it as markup.
'use strict';

const times = (value) => `${value.toFixed(2)}×`;
const tickTimes = (value) => `${d3.format('.3~r')(value)}×`;

function padded(values) {
  const [low, high] = d3.extent(values);
  const room = (high - low || Math.abs(high) / 5 || 1) / 15;
  return [low - room, high + room];
}

// Replaces the section's chart with empty axes that fill its width.
function frame(section, {x, y, xLabel, yLabel, xFormat, yFormat, left = 56, height = 250}) {
  section.select('svg').remove();
  const width = section.select('h2').node().clientWidth;
  const bottom = height - 42;
  const svg = section.append('svg').attr('width', width).attr('height', height).attr('role', 'img');
  svg.attr('aria-label', section.select('h2').text());
  x.range([left, width - 16]);
  y.range([bottom, 8]);
  const across = d3.axisBottom(x).ticks(width / 100).tickSize(8 - bottom).tickPadding(8).tickFormat(xFormat);
  const up =
      d3.axisLeft(y).ticks(5).tickSize(y.ticks ? left + 16 - width : 0).tickPadding(6).tickFormat(yFormat);
  svg.append('g').attr('transform', `translate(0,${bottom})`).call(across);
  svg.append('g').attr('transform', `translate(${left},0)`).call(up);
  const label = (text, place) =>
      svg.append('text').attr('transform', place).attr('text-anchor', 'middle').text(text);
  label(xLabel, `translate(${(left + width) / 2},${height - 4})`);
  if (yLabel) label(yLabel, `translate(10,${bottom / 2}) rotate(-90)`);
  return svg;
}

function line(parent, kind, points) {
  parent.append('path').attr('class', kind).attr('d', d3.line()(points));
}

function trialDots(svg, trials, finalist, across, up) {
  svg.append('g')
      .selectAll('circle')
      .data(trials)
      .join('circle')
      .attr('class', (trial) => trial.number === finalist ? 'tuned' : 'plain')
      .attr('r', (trial) => trial.number === finalist ? 6 : 3.5)
      .attr('cx', across)
      .attr('cy', up)
      .append('title')
      .text((trial) => `Trial ${trial.number}: ${times(trial.speedup)}`);
}

// `groups` have a name, a kind and their values.
function drawRuns(section, groups, inSeconds) {
  const all = d3.merge(groups.map((group) => group.values));
  const factor = inSeconds && d3.max(all) < 1 ? 1000 : 1;
  // On a narrower axis, a difference of a percent would look large.
  const x = d3.scaleLinear().domain(padded([...all, 0.95 * d3.mean(all), 1.05 * d3.mean(all)]));
  const y = d3.scaleBand().domain(groups.map((group) => group.name).reverse()).padding(0.35);
  const xLabel = !inSeconds ? 'Your metric' : factor === 1 ? 'Run time (s)' : 'Run time (ms)';
  const svg = frame(
      section, {x, y, xLabel, xFormat: (value) => d3.format('.4~r')(value * factor), left: 68, height: 200});
  for (const {name, kind, values} of groups) {
    const group = svg.append('g').attr('class', kind);
    const sorted = [...values].sort(d3.ascending);
    const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => x(d3.quantile(sorted, share)));
    group.append('rect')
        .attr('x', low)
        .attr('width', high - low)
        .attr('y', y(name))
        .attr('height', y.bandwidth());
    line(group, 'line', [[middle, y(name) - 4], [middle, y(name) + y.bandwidth() + 4]]);
    group.selectAll('circle').data(values).join('circle').attr('r', 3).attr('cx', x).attr(
        'cy', (value, index) => y(name) + y.bandwidth() * (0.1 + 0.8 * (index * 0.618 % 1)));
  }
}

function drawProgress(section, trials, finalist, seconds) {
  const x = d3.scaleLinear().domain([0, seconds]);
  const y = d3.scaleLinear().domain(padded([1, ...trials.map((trial) => trial.speedup)]));
  const svg = frame(section, {x, y, xLabel: 'Time spent (s)', yLabel: 'Speed-up', yFormat: tickTimes});
  let best = 1;
  const steps = [[x(0), y(best)]];
  for (const trial of [...trials].sort((a, b) => a.at_seconds - b.at_seconds)) {
    steps.push([x(trial.at_seconds), y(best)]);
    best = Math.max(best, trial.speedup);
    steps.push([x(trial.at_seconds), y(best)]);
  }
  line(svg, 'line tuned', [...steps, [x(seconds), y(best)]]);
  trialDots(svg, trials, finalist, (trial) => x(trial.at_seconds), (trial) => y(trial.speedup));
}

function drawPredictions(section, trials, finalist) {
  const x = d3.scaleLinear().domain(padded(trials.map((trial) => trial.predicted)));
  const y = d3.scaleLinear().domain(padded([...x.domain(), ...trials.map((trial) => trial.speedup)]));
  const svg =
      frame(section, {x, y, xLabel: 'Predicted', yLabel: 'Measured', xFormat: tickTimes, yFormat: tickTimes});
  line(svg, 'guide', x.domain().map((value) => [x(value), y(value)]));
  trialDots(svg, trials, finalist, (trial) => x(trial.predicted), (trial) => y(trial.speedup));
}

// `rows` have a label, perhaps a note, a size and its figure.
function drawBars(section, rows) {
  const length =
      d3.scaleLinear().domain([0, d3.max(rows, (row) => row.size) || 1]).range([0, 100]).clamp(true);
  const grid = section.append('div').attr('class', 'bars');
  for (const {label, note, size, figure} of rows) {
    const name = grid.append('div');
    name.append('code').text(label);
    if (note) name.append('small').text(note);
    const place = grid.append('div');
    if (size !== null) place.append('div').attr('class', 'bar').style('width', `${length(size)}%`);
    grid.append('div').attr('class', 'figure').text(figure);
  }
}
