package metrics

import (
	"bytes"
	"slices"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
)

// ContentType is the media type of what Text returns.
const ContentType = "text/plain;version=0.0.4;charset=utf-8"

// Text encodes gathered metrics for Prometheus. It removes the series of namespaces that are not visible.
func Text(families []*dto.MetricFamily, visible func(namespace string) bool) ([]byte, error) {
	hidden := func(metric *dto.Metric) bool {
		return slices.ContainsFunc(metric.GetLabel(), func(label *dto.LabelPair) bool {
			return label.GetName() == namespaceLabel && !visible(label.GetValue())
		})
	}
	var text bytes.Buffer
	for _, family := range families {
		family.Metric = slices.DeleteFunc(family.Metric, hidden)
		if len(family.Metric) == 0 {
			continue
		}
		if _, err := expfmt.MetricFamilyToText(&text, family); err != nil {
			return nil, err
		}
	}
	return text.Bytes(), nil
}
