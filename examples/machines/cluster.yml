# Two-socket nodes with ten cores a socket, on a fast network. Copy this file and change what differs.
name: Example cluster
cores per domain: 10
domains per node: 2
clock: 2.2 GHz
flops per cycle: 16
memory bandwidth: 53.2 GB/s
core bandwidth: 16.4 GB/s
network:
  eager limit: 64 KiB
  domain:
    latency: 0.4 us
    bandwidth: 10 GB/s
  node:
    latency: 0.8 us
    bandwidth: 8 GB/s
  cluster:
    latency: 1.5 us
    bandwidth: 6 GB/s
