package bucket

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/minio/minio-go/v7"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// digestField is the metadata that holds a backup's SHA-256, and so also marks an object as ours.
const digestField = "Catflap-Sha256"

// Upload streams a file, one part at a time. The object appears only once it is whole.
func (c *Client) Upload(ctx context.Context, to Address, file *os.File) error {
	digest := sha256.New()
	size, err := io.Copy(digest, file)
	if err != nil {
		return err
	}
	_, err = c.s3.PutObject(ctx, to.Bucket, to.Key, io.NewSectionReader(file, 0, size), size, minio.PutObjectOptions{
		ContentType:  "application/vnd.sqlite3",
		UserMetadata: map[string]string{digestField: hex.EncodeToString(digest.Sum(nil))},
		// The service then checks each part. Buckets with object lock insist on it.
		SendContentMd5: true,
	})
	return explain(to, err)
}

// Download writes an object out, and fails if it is not what Upload sent. One put there by hand has no digest.
func (c *Client) Download(ctx context.Context, from Address, to io.Writer) error {
	body, info, _, err := minio.Core{Client: c.s3}.GetObject(ctx, from.Bucket, from.Key, minio.GetObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return model.Problemf("bucket.absent", "there is no %s; for a folder's newest backup, end the URL with /", from)
	}
	if err != nil {
		return explain(from, err)
	}
	defer body.Close()
	digest := sha256.New()
	if _, err := io.Copy(io.MultiWriter(to, digest), body); err != nil {
		return explain(from, err)
	}
	sent := info.UserMetadata[digestField]
	if sent != "" && sent != hex.EncodeToString(digest.Sum(nil)) {
		return model.Problemf("bucket.changed", "%s is damaged: its SHA-256 is not the one it was sent with", from)
	}
	return nil
}

// CheckReplaceable refuses an address that holds anything but an earlier backup.
func (c *Client) CheckReplaceable(ctx context.Context, at Address) error {
	info, err := c.s3.StatObject(ctx, at.Bucket, at.Key, minio.StatObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil
	}
	if err == nil && info.UserMetadata[digestField] == "" {
		return model.Problemf("bucket.taken", "%s exists and Catflap did not put it there; choose another name", at)
	}
	return explain(at, err)
}

// Backups lists those directly in a folder, newest first. Objects with other names are not ours to touch.
func (c *Client) Backups(ctx context.Context, folder Address) (files []model.BackupFile, err error) {
	prefix := folder.Folder().Key
	for object := range c.s3.ListObjectsIter(ctx, folder.Bucket, minio.ListObjectsOptions{Prefix: prefix}) {
		if object.Err != nil {
			return nil, explain(folder, object.Err)
		}
		file, ok := db.ParseBackupName(strings.TrimPrefix(object.Key, prefix))
		if ok {
			files = append(files, file)
		}
	}
	db.SortBackups(files)
	return files, ctx.Err()
}

// Remove deletes an object.
func (c *Client) Remove(ctx context.Context, at Address) error {
	return explain(at, c.s3.RemoveObject(ctx, at.Bucket, at.Key, minio.RemoveObjectOptions{}))
}

func explain(at Address, err error) error {
	if err == nil {
		return nil
	}
	refusal, ok := errors.AsType[minio.ErrorResponse](err)
	if ok {
		return model.Problemf("bucket.refused", "the service refused %s with %s: %w", at, refusal.Code, err)
	}
	return model.Problemf("bucket.transfer", "the transfer of %s failed: %w", at, err)
}
