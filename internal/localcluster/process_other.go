//go:build !unix

package localcluster

import "syscall"

func ownGroup() *syscall.SysProcAttr { return nil }
