// Package localcluster runs three NATS servers and any number of hosts on
// loopback, each as a process, for the demo, the fault tests and the benchmarks
// of weft-cluster. The processes are the running program, started again.
//
//   - cluster.go starts the servers and hosts, and connects to them.
//   - process.go stops, kills and freezes them.
//   - server.go is what a server's process runs.
//   - nats.conf configures the servers. It is the one in the manual.
package localcluster
