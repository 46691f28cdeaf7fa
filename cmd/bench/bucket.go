package main

import (
	"flag"
	"os"
	"path/filepath"

	"github.com/catflap/catflap/handlers/apptest/freeport"
)

var minioProgram = flag.String("minio", "", "MinIO's server program, for a backup to S3 in the jobs suite")

const (
	bucketName = "backups"
	bucketUser = "bench"
)

// bucket is a running MinIO.
type bucket struct {
	*lab
	address, folder string
}

func (l *lab) startBucket() (bucket, error) {
	root := filepath.Join(l.dir, "minio")
	folder := filepath.Join(root, bucketName)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return bucket{}, err
	}
	address, err := freeport.Address()
	if err != nil {
		return bucket{}, err
	}
	cmd := l.command(*minioProgram, "server", root, "--quiet", "--address", address)
	// Without its update check it calls no other host.
	cmd.Env = append(cmd.Env, "HOME="+l.dir, "MINIO_UPDATE=off", "MINIO_BROWSER=off",
		"MINIO_ROOT_USER="+bucketUser, "MINIO_ROOT_PASSWORD="+adminPassword)
	_, err = l.start(cmd, address)
	return bucket{l, address, folder}, err
}

func (b bucket) backUp(data string) (sample, error) {
	defer func() { b.launcher = nil }()
	// These replace all of the user's, so that no bucket of theirs is reached.
	b.launcher = []string{
		"env", "AWS_ENDPOINT_URL_S3=http://" + b.address, "AWS_REGION=us-east-1", "AWS_CA_BUNDLE=",
		"AWS_ACCESS_KEY_ID=" + bucketUser, "AWS_SECRET_ACCESS_KEY=" + adminPassword, "AWS_SESSION_TOKEN=",
	}
	name := filepath.Base(filepath.Dir(data)) + ".db"
	s, _, err := b.runJob("backup", "--data", data, "s3://"+bucketName+"/"+name)
	if err == nil {
		_, err = os.Stat(filepath.Join(b.folder, name))
	}
	return s, err
}
