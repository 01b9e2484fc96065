//go:build linux

package main

import (
	"encoding/json"
	"os"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"
)

// runInformer caches the Jobs, Pods and Events. For each byte of its input it prints how many it has.
func runInformer(kubeconfig string) {
	config := must(clientcmd.BuildConfigFromFlags("", kubeconfig))
	// The default of 5 requests a second would only make the run longer.
	config.QPS = -1
	factory := dynamicinformer.NewDynamicSharedInformerFactory(must(dynamic.NewForConfig(config)), 0)
	var stores []cache.Store
	for _, resource := range []schema.GroupVersionResource{
		batchv1.SchemeGroupVersion.WithResource("jobs"),
		corev1.SchemeGroupVersion.WithResource("pods"),
		corev1.SchemeGroupVersion.WithResource("events"),
	} {
		stores = append(stores, factory.ForResource(resource).Informer().GetStore())
	}
	factory.Start(nil)
	factory.WaitForCacheSync(nil)
	for {
		if _, err := os.Stdin.Read(make([]byte, 1)); err != nil {
			return
		}
		var cached counts
		for i, store := range stores {
			cached[i] = len(store.ListKeys())
		}
		check(json.NewEncoder(os.Stdout).Encode(cached))
	}
}
