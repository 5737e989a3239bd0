package inspector

import (
	"fmt"
	"net/http"
	"net/url"

	"github.com/weft-ecs/weft/ecs"
)

// pageSize is the most entities that one answer describes.
const pageSize = 12

// serveValues sends the entities that a request names.
func (in *Inspector) serveValues(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	texts := query["id"]
	if len(texts) > pageSize {
		return refusal{http.StatusBadRequest, fmt.Sprintf("too many entities: ask for %d at most", pageSize)}
	}
	ids := make([]ecs.Entity, len(texts))
	var err error
	for i, text := range texts {
		if ids[i], err = parseEntity(text); err != nil {
			return err
		}
	}
	var from listing
	if from.values, err = parsePosition(query, "values"); err != nil {
		return err
	}
	if from.children, err = parsePosition(query, "children"); err != nil {
		return err
	}
	wanted := parseCriteria(query)
	return serveCopy(in, w, r, func(v view) ([]entity, error) {
		rows, names := make([]entity, len(ids)), in.typeLabels()
		for i, e := range ids {
			rows[i] = v.describe(e, names, from)
			rows[i].Unmatched = !rows[i].Dead && !wanted.metBy(v, names, e)
			if query.Has("changes") {
				if err := in.noteChanges(&rows[i], v, query.Get("at")); err != nil {
					return nil, err
				}
			}
		}
		return asRequested(rows, query), nil
	})
}

// asRequested leaves out the labels and fields, which repeat the names and texts, unless a request asks for them.
func asRequested(rows []entity, query url.Values) []entity {
	if query.Has("fields") {
		return rows
	}
	for i := range rows {
		rows[i].ChildOf = ""
		for n := range rows[i].Values {
			v := &rows[i].Values[n]
			v.Label, v.Fields = "", nil
		}
	}
	return rows
}
