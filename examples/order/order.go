// Package order is the worker of an order saga. Stock is reserved and the card
// is charged in parallel, a called process ships the parcel, and if any of that
// is refused or takes two days, compensation undoes the rest.
package order

import (
	"context"
	"errors"

	"github.com/taskrig/taskrig/worker"
)

// Refusals of the services, which the model handles.
var (
	ErrOutOfStock    = errors.New("out of stock")
	ErrCardDeclined  = errors.New("card declined")
	ErrUndeliverable = errors.New("undeliverable")
)

// Services are the systems behind the saga. Each acts once for each key, however
// often it is called, and undoing twice is harmless.
type Services interface {
	Reserve(ctx context.Context, key, item string) (reservationID string, err error)
	Release(ctx context.Context, reservationID string) error
	Charge(ctx context.Context, key string, cents int64) (chargeID string, err error)
	Refund(ctx context.Context, chargeID string) error
	Book(ctx context.Context, key, address string) (trackingID string, err error)
}

// An Order is the process's input.
type Order struct {
	Item    string `json:"item"`
	Cents   int64  `json:"cents"`
	Address string `json:"address"`
}

type (
	reservation struct {
		ID string `json:"reservationId"`
	}
	charge struct {
		ID string `json:"chargeId"`
	}
	shipment struct {
		ID string `json:"trackingId"`
	}
)

// Wire gives w the saga's handlers. Production and the specs both call it.
func Wire(w *worker.Worker, services Services) {
	w.Handle("reserve-stock", worker.Typed(func(ctx context.Context, o Order) (reservation, error) {
		id, err := services.Reserve(ctx, key(ctx), o.Item)
		return reservation{id}, throwing(err, ErrOutOfStock, "out-of-stock")
	}))
	w.Handle("release-stock", worker.Typed(func(ctx context.Context, r reservation) (struct{}, error) {
		return struct{}{}, services.Release(ctx, r.ID)
	}))
	w.Handle("charge-card", worker.Typed(func(ctx context.Context, o Order) (charge, error) {
		id, err := services.Charge(ctx, key(ctx), o.Cents)
		return charge{id}, throwing(err, ErrCardDeclined, "card-declined")
	}))
	w.Handle("refund-card", worker.Typed(func(ctx context.Context, c charge) (struct{}, error) {
		return struct{}{}, services.Refund(ctx, c.ID)
	}))
	w.Handle("book-courier", worker.Typed(func(ctx context.Context, o Order) (shipment, error) {
		id, err := services.Book(ctx, key(ctx), o.Address)
		return shipment{id}, throwing(err, ErrUndeliverable, "undeliverable")
	}))
}

// key is the same in every delivery of a task, so a repeat has no second effect.
func key(ctx context.Context) string { return worker.TaskFrom(ctx).IdempotencyKey() }

// throwing turns a service's refusal into a BPMN error. Any other error is retried.
func throwing(err, refusal error, code string) error {
	if errors.Is(err, refusal) {
		return worker.BPMNError(code, err.Error())
	}
	return err
}
