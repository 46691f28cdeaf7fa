package wire

// Revision is a version of the Model Context Protocol. Revisions order as strings do.
type Revision string
