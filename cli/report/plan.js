// The report's sections on a plan: its regions over two of the inputs, and the costs along one.

const variantColour = (variant) => d3.schemeTableau10[variant % 10];

function chosenBy(tree, input) {
  if (!tree.branches) return tree.variant;
  const [first, sign, second] = tree.subject.split(/([*/])/);
  const value = sign === '*' ? input[first] * input[second] :
      sign                   ? input[first] / input[second] :
                               input[first];
  const yes = tree.category === null ? Number(value) < tree.below : value === tree.category;
  return chosenBy(tree.branches[yes ? 0 : 1], input);
}

function scaleOf(axis) {
  if (axis.categories) return d3.scalePoint().domain(axis.categories).padding(0.5);
  return (axis.log ? d3.scaleLog() : d3.scaleLinear()).domain([axis.min, axis.max]);
}

// A logarithmic axis is labelled at its powers of ten, unless it has too few.
function labelsOf(scale) {
  if (!scale.ticks) return null;
  const format = (value) => d3.format(Math.abs(value) >= 1000 ? '~s' : '~r')(value);
  return scale.base ? scale.tickFormat(5, format) : format;
}

// Strips of an axis, each with its edges in pixels and a value within it.
function stripsOf(scale) {
  if (!scale.invert) {
    return scale.domain().map(
        (value) => ({value, from: scale(value) - scale.step() / 2, size: scale.step()}));
  }
  const [low, high] = d3.extent(scale.range());
  return d3.range(low, high, 2).map((from) => ({value: scale.invert(from + 1), from, size: 2}));
}

function drawRegions(section, plan, across, up, middle) {
  const x = scaleOf(across);
  const y = scaleOf(up);
  const svg = frame(section, {
    x,
    y,
    xLabel: across.name,
    yLabel: up.name,
    xFormat: labelsOf(x),
    yFormat: labelsOf(y),
    left: 68,
    height: up.name ? 320 : 120
  });
  const regions = svg.append('g').attr('class', 'regions');
  const columns = stripsOf(x);
  for (const row of stripsOf(y)) {
    const picks = columns.map(
        ({value}) => chosenBy(plan.tree, {...middle, [across.name]: value, [up.name]: row.value}));
    let start = 0;
    picks.forEach((pick, index) => {
      if (picks[index + 1] === pick) return;
      regions.append('rect')
          .style('fill', variantColour(pick))
          .attr('x', columns[start].from)
          .attr('y', row.from)
          .attr('width', columns[index].from + columns[index].size - columns[start].from)
          .attr('height', row.size);
      start = index + 1;
    });
  }
  const winner = ({timings}) => timings.reduce((a, b) => b.cost < a.cost ? b : a).variant;
  svg.append('g')
      .selectAll('circle')
      .data(plan.probes)
      .join('circle')
      .attr('class', 'measured')
      .attr('r', 4)
      .style('fill', (probe) => variantColour(winner(probe)))
      .attr('cx', ({input}) => x(input[across.name]))
      .attr('cy', ({input}) => y(input[up.name] || ''))
      .append('title')
      .text(
          (probe) => `${Object.entries(probe.input).map((pair) => pair.join('=')).join(' ')}: ${
              plan.variants[winner(probe)]}`);
}

function drawCrossovers(section, plan, across) {
  const dots = plan.probes.flatMap(
      ({input, timings}) => timings.map((timing) => ({...timing, at: input[across.name]})));
  const x = scaleOf(across);
  const y =
      d3.scaleLog().domain([d3.min(dots, (dot) => dot.cost) / 1.2, d3.max(dots, (dot) => dot.cost) * 1.2]);
  const svg = frame(section, {
    x,
    y,
    xLabel: across.name,
    yLabel: plan.in_seconds ? 'Run time (s)' : 'Cost',
    xFormat: labelsOf(x),
    yFormat: labelsOf(y),
    left: 68,
    height: 320
  });
  const addThresholds = (tree) => {
    if (tree.subject === across.name && tree.category === null)
      line(svg, 'guide', y.range().map((end) => [x(tree.below), end]));
    (tree.branches || []).forEach(addThresholds);
  };
  addThresholds(plan.tree);
  svg.append('g')
      .selectAll('circle')
      .data(dots)
      .join('circle')
      .attr('r', 3.5)
      .classed('stopped', (dot) => dot.stopped)
      .style('color', (dot) => variantColour(dot.variant))
      .attr('cx', (dot) => x(dot.at))
      .attr('cy', (dot) => y(dot.cost))
      .append('title')
      .text((dot) => plan.variants[dot.variant]);
}

function showPlan(plan, project) {
  const subjects = (tree) =>
      tree.branches ? [...tree.subject.split(/[*/]/), ...tree.branches.flatMap(subjects)] : [];
  const asked = subjects(plan.tree);
  const importance = ({name, categories}) =>
      asked.filter((each) => each === name).length + (categories ? 0 : 0.5);
  const axes = plan.axes.filter((axis) => axis.categories || axis.min < axis.max)
                   .sort((a, b) => importance(b) - importance(a));
  const middle = Object.fromEntries(
      plan.axes.map((axis) => [axis.name, axis.categories ? axis.categories[0] : scaleOf(axis).invert(0.5)]));
  document.title = `${project}: autobuild report`;
  d3.select('#project').text(`${project}, on ${plan.processor.model_name} (${plan.processor.type})`);
  d3.select('#verdict').text('Which variant for which input');
  d3.select('#tree').append('pre').text(plan.lines.join('\n'));
  if (axes.length === 0) return d3.selectAll('#regions, #crossovers').remove();

  const fixed = axes.slice(2).map(
      ({name, categories}) => `${name}=${categories ? middle[name] : d3.format('.3~r')(middle[name])}`);
  d3.select('#regions p')
      .text(`The colour is the plan's pick${
          fixed.length ? `, at ${fixed.join(', ')}` : ''}. A dot is a measured input, with its winner's.`);
  for (const id of ['#regions', '#crossovers']) {
    const items = d3.select(id)
                      .append('div')
                      .attr('class', 'legend')
                      .selectAll('span')
                      .data(plan.variants)
                      .join('span');
    items.text(String).style('border-color', (name, variant) => variantColour(variant));
  }
  const draw = () => {
    drawRegions(d3.select('#regions'), plan, axes[0], axes[1] || {name: '', categories: ['']}, middle);
    drawCrossovers(d3.select('#crossovers'), plan, axes[0]);
  };
  draw();
  window.addEventListener('resize', draw);
}
