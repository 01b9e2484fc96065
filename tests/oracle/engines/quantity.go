package main

import (
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
)

// quantityOrder compares each text with bound. The result is -1, 0 or 1, and the message is the text's amount.
func quantityOrder(bound string) (judge, error) {
	right, err := resource.ParseQuantity(bound)
	if err != nil {
		return nil, err
	}
	return func(text string) (outcome, error) {
		left, err := resource.ParseQuantity(text)
		if err != nil {
			return outcome{}, err
		}
		return outcome{Result: strconv.Itoa(left.Cmp(right)), Message: left.AsDec().String()}, nil
	}, nil
}
