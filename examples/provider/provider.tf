terraform {
  required_providers {
    kafka-connect = {
      source = "terraform.local/local/kafka-connect"
    }
  }
}

provider "kafka-connect" {
  url           = "https://connect-1.example.com:8083"
  failover_urls = ["https://connect-2.example.com:8083", "https://connect-3.example.com:8083"]

  # The password comes from KAFKA_CONNECT_BASIC_AUTH_PASSWORD.
  basic_auth_username = "terraform"
}
