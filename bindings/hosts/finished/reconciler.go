package main

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"jobcond"
)

const annotation = "jobcond.example/finished"

type reconciler struct {
	cache  client.Reader
	writer client.Writer
	kind   schema.GroupVersionKind
	rule   *jobcond.Rule
}

func addReconciler(manager ctrl.Manager, kind schema.GroupVersionKind) error {
	rule, err := jobcond.Builtin().Rule(kind.Group, kind.Kind)
	if err != nil {
		return err
	}
	r := &reconciler{cache: manager.GetCache(), writer: manager.GetClient(), kind: kind, rule: rule}
	return ctrl.NewControllerManagedBy(manager).For(r.newObject()).Complete(r)
}

func (r *reconciler) newObject() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(r.kind)
	return object
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	object := r.newObject()
	if err := r.cache.Get(ctx, request.NamespacedName, object); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, ok := object.GetAnnotations()[annotation]; ok {
		return ctrl.Result{}, nil
	}

	condition, err := r.rule.KueueCondition(object)
	if err != nil {
		// The same object would give the same error, so a retry is of no use.
		return ctrl.Result{}, reconcile.TerminalError(err)
	}
	if condition == nil {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, client.IgnoreNotFound(r.record(ctx, object, condition))
}

func (r *reconciler) record(ctx context.Context, object client.Object, condition *jobcond.Condition) error {
	text, err := json.Marshal(condition)
	if err != nil {
		return err
	}
	// With the uid, the patch can't land on a new object of the same name.
	metadata := map[string]any{"uid": object.GetUID(), "annotations": map[string]string{annotation: string(text)}}
	patch, err := json.Marshal(map[string]any{"metadata": metadata})
	if err != nil {
		return err
	}
	return r.writer.Patch(ctx, object, client.RawPatch(types.MergePatchType, patch))
}
