// The report's sections on what `autobuild machine` measured.

function drawMemory(machine) {
  const series = [
    ['A load that waits for the last', (point) => point.latency_ns],
    ['A gathered load', (point) => point.gather_ns], ['A streamed line', (point) => 64 / point.stream_gbs]
  ];
  const section = d3.select('#memory');
  section.select('.legend').remove();
  section.append('div')
      .attr('class', 'legend')
      .selectAll('span')
      .data(series)
      .join('span')
      .style('border-color', (each, index) => variantColour(index))
      .text((each) => each[0]);
  const x = d3.scaleLog().base(2).domain(d3.extent(machine.curve, (point) => point.bytes));
  const [low, high] = d3.extent(d3.merge(series.map((each) => machine.curve.map(each[1]))));
  const y = d3.scaleLog().domain([low / 1.3, high * 1.3]);
  const size = (bytes) => bytes >= 2 ** 30 ? `${bytes / 2 ** 30}G` :
      bytes >= 2 ** 20 ? `${bytes / 2 ** 20}M` :
                         `${bytes / 1024}K`;
  const svg = frame(
      section,
      {x, y, xLabel: 'Working set (bytes)', yLabel: 'Nanoseconds', xFormat: size, yFormat: labelsOf(y)});
  series.forEach(
      (each, index) => line(
          svg.append('g').style('color', variantColour(index)), 'line',
          machine.curve.map((point) => [x(point.bytes), y(each[1](point))])));
}

function showMachine(machine) {
  const time = (ns) => `${d3.format('.3~s')(ns / 1e9)}s`;
  const rate = (gbs) => `${d3.format('.3~r')(gbs)} GB/s`;
  const rows = [
    ...machine.levels.map((level) => [level.name, `${time(level.latency_ns)}, ${rate(level.stream_gbs)}`]),
    ['Memory, with all threads', rate(machine.all_threads_gbs)],
    ['A mispredicted branch', time(machine.misprediction_ns)],
    ['An atomic, alone and contended', `${time(machine.atomic_ns)}, ${time(machine.contended_atomic_ns)}`],
    ['A barrier', time(machine.barrier_ns)],
    ['A page fault', time(machine.page_fault_ns)],
    ['Disk reads, cold and cached', `${rate(machine.disk.cold_gbs)}, ${rate(machine.disk.cached_gbs)}`],
    ...machine.devices.map(
        (device) =>
            [`${device.name}: launch, transfer, memory`,
             `${time(device.launch_ns)}, ${rate(device.transfer_gbs)}, ${rate(device.memory_gbs)}`]),
  ];
  const row = d3.select('#costs').append('table').append('tbody').selectAll('tr').data(rows).join('tr');
  row.append('td').text((each) => each[0]);
  row.append('td').style('text-align', 'right').text((each) => each[1]);
  drawMemory(machine);
  window.addEventListener('resize', () => drawMemory(machine));
}
