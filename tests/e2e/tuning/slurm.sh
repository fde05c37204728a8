# shellcheck shell=bash disable=SC2016
# Starts a real Slurm on this machine, for one case.

free_port() {
  local port
  until port=$((20000 + RANDOM % 10000)) && ! grep -qi ":$(printf %04x $port) " /proc/net/tcp; do :; done
  echo $port
}

is_idle() { [[ $(sinfo --noheader --partition first --format %T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

# start_slurm NODES: a cluster of this case's own, with two partitions and arrays of at most two tasks. Its nodes
# are named n1, n2 and so on.
start_slurm() {
  PATH=$PATH:/usr/sbin
  needs munged mungekey slurmctld slurmd sbatch
  local home=$SCRATCH/slurm host node
  host=$(hostname -s)
  mkdir -p "$home"/{state,spool}
  export SLURM_CONF=$home/slurm.conf
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool/%n
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=100
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MaxArraySize=2
$(for node in $(seq -f n%g "$1"); do
    echo "NodeName=$node NodeHostname=$host NodeAddr=127.0.0.1 Port=$(free_port) CPUs=2 RealMemory=4000 Features=fast"
  done)
PartitionName=first Nodes=ALL Default=YES
PartitionName=second Nodes=ALL
END
  mungekey --create --keyfile "$home/munge.key"
  munged --foreground --force --key-file "$home/munge.key" --socket "$home/munge.socket" \
    --pid-file "$home/munge.pid" --seed-file "$home/munge.seed" 2>"$home/munge.log" &
  await test -S "$home/munge.socket"
  slurmctld -D >"$home/slurmctld.log" 2>&1 &
  for node in $(seq -f n%g "$1"); do
    slurmd -D -N "$node" >"$home/$node.log" 2>&1 &
  done
  await is_idle || { tail "$home"/*.log >&2 && false; }
}

# in_front_of COMMAND: standard input is a script that runs before that command of Slurm's.
in_front_of() {
  mkdir -p "$SCRATCH/site"
  { echo '#!/bin/bash' && cat && echo "exec $(command -v "$1") \"\$@\""; } >"$SCRATCH/site/$1"
  chmod +x "$SCRATCH/site/$1"
}
