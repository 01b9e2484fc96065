// Package jobcond tells whether a Kubernetes job is still running, has succeeded or has failed, and why.
//
// [Builtin] has a rule for each well-known kind, and [RuleSet.Diagnose] says why workloads are stuck or failed.
// [NewRule] compiles conditions of your own or your users', also in Katib's and Argo's dialects, and
// a [Linter] finds those that would never fire. [Compile] takes any expression.
//
// Everything here is safe for concurrent use, and nothing needs closing. Only an [Evidence] changes.
// Every error is an [*Error].
//
// The engine is jobcond's Rust library, run as WebAssembly by wazero, so the package needs no cgo.
// The first call compiles the engine for this processor. A server can get that over with by
// compiling a rule when it starts.
package jobcond
