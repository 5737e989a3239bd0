package metrics

import (
	"reflect"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/weft-ecs/weft/scheduler/cluster"
)

func TestEachFieldIsShownOnceAndInSeconds(t *testing.T) {
	m := cluster.Metrics{CommitLatency: map[time.Duration]uint64{250 * time.Millisecond: 1}}
	fields, missing := reflect.ValueOf(&m).Elem(), map[float64]string{}
	for i := range fields.NumField() {
		switch field := fields.Field(i); {
		case field.Type() == reflect.TypeFor[time.Duration]():
			field.SetInt(int64(i+1) * int64(time.Second))
		case field.CanInt():
			field.SetInt(int64(i + 1))
		case field.CanUint():
			field.SetUint(uint64(i + 1))
		default:
			continue
		}
		missing[float64(i+1)] = fields.Type().Field(i).Name
	}
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) { collect(m, out) }))
	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	for _, family := range families {
		metric := family.GetMetric()[0]
		values := []float64{metric.GetCounter().GetValue() + metric.GetGauge().GetValue()}
		if h := metric.GetHistogram(); h != nil {
			values = []float64{float64(h.GetSampleCount()), h.GetSampleSum()}
			if b := h.GetBucket(); len(b) != 1 || b[0].GetUpperBound() != 0.25 || b[0].GetCumulativeCount() != 1 {
				t.Errorf("the buckets are %v", b)
			}
		}
		for _, value := range values {
			if missing[value] == "" {
				t.Errorf("%s is %v, which is no field's or shown twice", family.GetName(), value)
			}
			delete(missing, value)
		}
	}
	if len(missing) > 0 {
		t.Errorf("not shown: %v", missing)
	}
}

func TestSeveralHostsShareARegistry(t *testing.T) {
	registry := prometheus.NewPedanticRegistry()
	for _, host := range []string{"a", "b"} {
		prometheus.WrapRegistererWith(prometheus.Labels{"host": host}, registry).MustRegister(NewCollector(new(cluster.Monitor)))
	}
	families, err := registry.Gather()
	if err != nil || len(families) == 0 || len(families[0].GetMetric()) != 2 {
		t.Errorf("gathered %v, %v", families, err)
	}
}
