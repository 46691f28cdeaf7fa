package bucket

import (
	"strings"

	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/catflap/catflap/db/model"
)

const scheme = "s3://"

// Address is an object, or a folder of them.
type Address struct{ Bucket, Key string }

// IsURL tells an address from a file's name.
func IsURL(text string) bool { return strings.HasPrefix(strings.ToLower(text), scheme) }

// Parse reads s3://BUCKET/KEY. As in other S3 tools, the key is taken as it is, with no percent escapes.
func Parse(text string) (Address, error) {
	if IsURL(text) {
		name, key, _ := strings.Cut(text[len(scheme):], "/")
		if s3utils.CheckValidBucketNameStrict(name) == nil && s3utils.CheckValidObjectNamePrefix(key) == nil {
			return Address{name, key}, nil
		}
	}
	// The text is not repeated, since a mistaken one may hold a password.
	return Address{}, model.Problemf("bucket.address",
		"should look like s3://my-bucket/catflap/, with the endpoint and credentials in the AWS_* variables")
}

func (a Address) String() string { return scheme + a.Bucket + "/" + a.Key }

// IsFolder reports whether the key is empty or ends with a slash.
func (a Address) IsFolder() bool { return a.Key == "" || strings.HasSuffix(a.Key, "/") }

// Folder takes the address as that of a folder.
func (a Address) Folder() Address {
	if !a.IsFolder() {
		a.Key += "/"
	}
	return a
}

// Join names an object in a folder.
func (a Address) Join(name string) Address { return Address{a.Bucket, a.Folder().Key + name} }
