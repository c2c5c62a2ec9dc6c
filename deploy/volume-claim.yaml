# Use block storage: SQLite's write-ahead log is not safe on NFS.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: skewscope
  namespace: skewscope
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 20Gi
