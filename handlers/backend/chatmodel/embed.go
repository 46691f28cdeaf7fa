package chatmodel

import (
	"context"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
)

// maxDimensions is four times what the largest common models give.
const maxDimensions = 16384

var errEmbeddings = model.Problemf("chatmodel.bad_embeddings",
	"the reply does not hold one vector for each text; check that this is an embedding model")

// Embeddings are the vectors of some texts, in their order and all of one length.
type Embeddings struct {
	Vectors [][]float64
	// Tokens is zero if the endpoint did not say.
	Tokens int64
}

// Embed asks for the vectors of some texts.
func (e Endpoint) Embed(ctx context.Context, name string, texts []string) (Embeddings, error) {
	request, err := json.Marshal(struct {
		Model  string   `json:"model"`
		Input  []string `json:"input"`
		Format string   `json:"encoding_format"`
	}{name, texts, "float"}, lenient)
	if err != nil {
		return Embeddings{}, err
	}
	response, err := e.sendEncoded(ctx, http.MethodPost, "embeddings", request)
	if err != nil {
		return Embeddings{}, e.explain(ctx, err)
	}
	defer response.Body.Close()
	body, err := readWhole(response.Body)
	if err != nil {
		return Embeddings{}, e.explain(ctx, err)
	}
	embeddings, err := readEmbeddings(body, len(texts))
	return embeddings, e.explain(ctx, err)
}

func readEmbeddings(body []byte, count int) (Embeddings, error) {
	var reply struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding []float64 `json:"embedding"`
		} `json:"data"`
		Usage struct {
			Tokens int64 `json:"total_tokens"`
		} `json:"usage"`
	}
	if json.Unmarshal(body, &reply, lenient) != nil {
		return Embeddings{}, errForeign
	}
	if len(reply.Data) != count {
		return Embeddings{}, errEmbeddings
	}
	vectors := make([][]float64, count)
	for _, item := range reply.Data {
		size := len(item.Embedding)
		placed := item.Index >= 0 && item.Index < count && vectors[item.Index] == nil
		if !placed || size == 0 || size > maxDimensions || size != len(reply.Data[0].Embedding) {
			return Embeddings{}, errEmbeddings
		}
		vectors[item.Index] = item.Embedding
	}
	return Embeddings{vectors, max(0, reply.Usage.Tokens)}, nil
}
