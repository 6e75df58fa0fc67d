# Clusters of two nodes, with a slow line between them. An overhead or a gap makes a link LogGP.
name: Two sites
cores per domain: 8
domains per node: 1
nodes per cluster: 2
network:
  eager limit: 16 KiB
  node: { latency: 0.5 us, bandwidth: 10 GB/s }
  cluster: { latency: 1 us, bandwidth: 100 Gbit/s, overhead: 0.3 us, gap: 0.1 us }
  between clusters: { latency: 2 ms, bandwidth: 10 Gbit/s, overhead: 5 us }
