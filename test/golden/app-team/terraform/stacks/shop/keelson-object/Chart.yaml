apiVersion: v2
name: keelson-object
version: 2.0.0
