// A controller that records Kueue's Finished condition on each finished object of one kind.
//
//	go run ./finished batch/v1 Job
//
// The condition goes into an annotation, as status belongs to the kind's own controller.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

func main() {
	// controller-runtime adds the flag --kubeconfig.
	flag.Parse()
	ctrl.SetLogger(zap.New())
	if err := run(ctrl.SetupSignalHandler(), flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, arguments []string) error {
	if len(arguments) != 2 {
		return errors.New("usage: finished [--kubeconfig FILE] API_VERSION KIND")
	}
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	manager, err := ctrl.NewManager(config, ctrl.Options{Metrics: server.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	if err := addReconciler(manager, schema.FromAPIVersionAndKind(arguments[0], arguments[1])); err != nil {
		return err
	}
	return manager.Start(ctx)
}
